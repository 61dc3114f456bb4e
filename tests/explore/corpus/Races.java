// Races on plain fields and elements, in the program and inside the library.

import java.text.*;
import java.util.*;

// expect: uncaught java.lang.AssertionError
class LostUpdate extends Corpus {
    static int count;

    public static void main(String[] args) throws Exception {
        Body increment = () -> guarded(LostUpdate.class, () -> count++);
        together(increment, increment);
        check(count == 2);
    }
}

// expect: uncaught java.lang.AssertionError
class ElementUpdate extends Corpus {
    public static void main(String[] args) throws Exception {
        long[] totals = new long[4];
        Body add = () -> {
            for (int i = 0; i < totals.length; i++) {
                int index = i;
                guarded(totals, () -> totals[index] += 5);
            }
        };
        together(add, add);
        check(Arrays.stream(totals).sum() == 40);
    }
}

// expect: uncaught java.lang.NullPointerException
class CheckThenUse extends Corpus {
    static String name = "heddle";

    public static void main(String[] args) throws Exception {
        together(() -> name = null, () -> {
            String seen = name;
            if (seen != null) check((FIXED ? seen : name).length() == 6);
        });
    }
}

// expect: uncaught java.lang.AssertionError
class EarlyPublication extends Corpus {
    static volatile EarlyPublication instance;
    int size;

    static EarlyPublication get() {
        if (instance != null) return instance;
        synchronized (EarlyPublication.class) {
            if (instance == null) {
                EarlyPublication made = new EarlyPublication();
                if (!FIXED) instance = made;
                made.size = 8;
                instance = made;
            }
            return instance;
        }
    }

    public static void main(String[] args) throws Exception {
        Body use = () -> check(get().size == 8);
        together(use, use);
    }
}

// expect: uncaught java.lang.AssertionError
class ManyWritersOneReader extends Corpus {
    static int a, b;

    public static void main(String[] args) throws Exception {
        Body[] bodies = new Body[21];
        Arrays.fill(bodies, (Body) () -> guarded(bodies, () -> {
            a = 1;
            b = -1;
        }));
        bodies[20] = () -> guarded(bodies, () -> check(a == 0 && b == 0 || a == 1 && b == -1));
        together(bodies);
    }
}

// expect: uncaught java.lang.AssertionError
class ThreeSwitches extends Corpus {
    static int stage;

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        together(() -> guarded(lock, () -> {
            for (int i = 1; i <= 4; i++) stage = i;
        }), () -> guarded(lock, () -> check(!(stage == 1 && stage == 3))));
    }
}

// expect: uncaught
class SharedArrayList extends Corpus {
    public static void main(String[] args) throws Exception {
        List<Integer> list = FIXED ? new Vector<>() : new ArrayList<>();
        together(() -> list.add(1), () -> list.add(2));
        check(list.contains(1) && list.contains(2));
    }
}

// expect: uncaught
class SharedHashMap extends Corpus {
    public static void main(String[] args) throws Exception {
        Map<Integer, String> map = FIXED ? Collections.synchronizedMap(new HashMap<>()) : new HashMap<>();
        together(() -> map.put(1, "a"), () -> map.put(17, "b"));
        check(map.size() == 2 && map.containsKey(1) && map.containsKey(17));
    }
}

// expect: uncaught java.util.ConcurrentModificationException
class UnlockedIteration extends Corpus {
    public static void main(String[] args) throws Exception {
        List<Integer> list = Collections.synchronizedList(new ArrayList<>(List.of(1, 2, 3)));
        together(() -> list.add(4), () -> guarded(list, () -> {
            for (int item : list) check(item > 0);
        }));
    }
}

// expect: uncaught java.lang.AssertionError
class SharedDateFormat extends Corpus {
    public static void main(String[] args) throws Exception {
        DateFormat format = new SimpleDateFormat("yyyy", Locale.ROOT);
        together(() -> guarded(format, () -> check(format.format(new Date(10_000_000_000L)).equals("1970"))),
                 () -> guarded(format, () -> check(format.format(new Date(1_000_000_000_000L)).equals("2001"))));
    }
}

// expect: uncaught java.lang.AssertionError
class RaceByChance extends Corpus {
    static int count;

    public static void main(String[] args) throws Exception {
        Body maybe = () -> {
            if (Math.random() < 0.3) guarded(RaceByChance.class, () -> check(++count == count--));
        };
        together(maybe, maybe);
    }
}

// expect: uncaught java.lang.AssertionError
class TornCopy extends Corpus {
  public static void main(String[] args) throws Exception {
    int[] pair = new int[2];
    together(() -> guarded(pair, () -> pair[0] = pair[1] = 1), () -> guarded(pair, () -> {
      int[] copy = pair.clone();
      check(copy[0] == copy[1]);
    }));
  }
}
