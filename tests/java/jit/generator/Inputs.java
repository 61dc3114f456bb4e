import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.function.IntUnaryOperator;

/**
 * Runs random methods on seeded inputs and prints a digest of what each did: {@code Inputs FIRST COUNT CALLS [METHOD]}.
 *
 * <p>A class's methods run in three phases of so many calls each. The first mostly gives tame values, so that code is
 * compiled on narrow profiles. The second adds edge values and receivers; the third null, rare paths and a new class.
 */
public final class Inputs {
  static final int METHODS_IN_CLASS = 20;
  private static final int PHASES = 3;
  /** In a run of at least so many calls, some methods start with a loop long enough to be compiled while it runs. */
  private static final int MANY_CALLS = 500;
  private static final int MANY_TRIPS = 20_000;
  private static final long[] EDGES = {0, 1, -1, 2, -2, 7, 8, 31, 32, 33, 63, 64, 127, 128, -128, -129, 255, 256, 32767,
      32768, -32768, 65535, 65536, Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE, Integer.MIN_VALUE + 1,
      1L << 31, 1L << 32, 0xffffffffL, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1};
  private static final double[] REAL_EDGES = {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, Double.NaN,
      Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, Float.MIN_VALUE,
      Float.MAX_VALUE, 0x1p31, -0x1p31, 0x1p31 - 0.5, -0x1p31 - 1, 0x1p63, -0x1p63};
  private static final int[] LENGTHS = {40, 33, 8, 9, 0, 1, 3, 5};

  /** More classes than a profile holds. */
  static final IntUnaryOperator[] OPERATORS = {
      x -> x, x -> -x, x -> ~x, x -> x + 1, x -> x * 3, x -> x >> 1, x -> x ^ 5, x -> 100 / x};

  static int phase;
  static boolean rare;
  static int sharedInt;
  static byte sharedByte;
  static double sharedDouble;
  static volatile long sharedLong;
  static Object sharedObject;

  private static long state;
  private static long digest;
  private static int callsLeft;
  private static boolean isTame;
  private static boolean startsLong;
  private static boolean hasThrown;
  /** What the method was given, and may have changed. */
  private static final Object[] GIVEN = new Object[16];
  private static int givenCount;

  public static void main(String[] args) throws ReflectiveOperationException {
    int first = Integer.parseInt(args[0]);
    int calls = Integer.parseInt(args[2]);
    for (int seed = first; seed < first + Integer.parseInt(args[1]); seed++) {
      Class<?> type = Class.forName("Random".concat(Integer.toString(seed)));
      StringBuilder report = new StringBuilder();
      for (phase = 0; phase < PHASES; phase++) {
        for (int index = 0; index < METHODS_IN_CLASS; index++) {
          if (args.length > 3 && index != Integer.parseInt(args[3])) continue;
          run(type.getDeclaredMethod("drive".concat(Integer.toString(index))), seed * METHODS_IN_CLASS + index, calls);
          report.append(type.getName()).append(".m").append(index).append(' ').append(digest);
          // In a seeded run, the clock tells how many steps have been taken.
          if (Boolean.getBoolean("clock")) report.append(' ').append(System.nanoTime());
          report.append('\n');
        }
      }
      System.out.print(report);
    }
  }

  private static void run(Method driver, int number, int calls) throws ReflectiveOperationException {
    state = number * 3L + phase;
    digest = sharedLong = sharedInt = sharedByte = 0;
    sharedDouble = 0;
    sharedObject = null;
    callsLeft = calls;
    isTame = phase == 0 && number % 3 != 0;
    startsLong = phase == 0 && number % 4 == 0 && calls >= MANY_CALLS;
    hasThrown = false;
    driver.invoke(null);
  }

  static boolean next() {
    while (givenCount > 0) note(digest(GIVEN[--givenCount]));
    note(sharedInt + sharedByte + sharedLong + Double.doubleToLongBits(sharedDouble) + digest(sharedObject));
    rare = phase == 2 && below(4) == 0;
    return callsLeft-- > 0;
  }

  static void note(long value) {
    digest = (digest ^ digest >>> 29) * 0x9e3779b97f4a7c15L + value;
  }

  static void note(RuntimeException thrown) {
    note(thrown.getClass().getName().hashCode());
    if (hasThrown && !rare) return;
    hasThrown = true;
    note(String.valueOf(thrown.getMessage()).hashCode());
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getMethodName().startsWith("drive")) break;
      note(frame.getLineNumber());
    }
  }

  static long digest(Object object) {
    long sum = 1;
    if (object instanceof int[] array) {
      for (int element : array) sum = sum * 31 + element;
    } else if (object instanceof long[] array) {
      for (long element : array) sum = sum * 31 + element;
    } else if (object instanceof byte[] array) {
      for (byte element : array) sum = sum * 31 + element;
    } else if (object instanceof char[] array) {
      for (char element : array) sum = sum * 31 + element;
    } else if (object instanceof short[] array) {
      for (short element : array) sum = sum * 31 + element;
    } else if (object instanceof float[] array) {
      for (float element : array) sum = sum * 31 + Float.floatToIntBits(element);
    } else if (object instanceof double[] array) {
      for (double element : array) sum = sum * 31 + Double.doubleToLongBits(element);
    } else if (object instanceof Object[] array) {
      for (Object element : array) sum = sum * 31 + shallowDigest(element);
    } else if (object instanceof Cell cell) {
      sum = shallowDigest(cell) * 31 + shallowDigest(cell.next) * 7 + shallowDigest(cell.any);
    } else {
      sum = shallowDigest(object);
    }
    return sum;
  }

  private static long shallowDigest(Object object) {
    if (object instanceof Cell cell) return cell.sum();
    if (object instanceof Number || object instanceof String || object instanceof Record) return object.hashCode();
    return object == null ? 0 : object.getClass().getName().hashCode();
  }

  private static long bits() {
    state = state * 6364136223846793005L + 1442695040888963407L;
    return state ^ state >>> 32;
  }

  static int below(int bound) {
    return (int) (bits() >>> 33) % bound;
  }

  static int trips() {
    int trips = startsLong ? MANY_TRIPS : isTame ? 26 + below(7) : below(43) - 2;
    startsLong = false;
    return trips;
  }

  static long integer() {
    if (isTame) return 1 + below(7);
    int choice = below(4);
    return choice == 0 ? below(44) - 3 : choice == 1 ? bits() >> below(64) : EDGES[below(EDGES.length)];
  }

  static double real() {
    return isTame || below(2) == 0 ? integer() / 4.0 : REAL_EDGES[below(REAL_EDGES.length)];
  }

  static int length() {
    return LENGTHS[below(isTame ? 2 : LENGTHS.length)];
  }

  static <T> T given(T object) {
    GIVEN[givenCount++] = object;
    return rare && below(4) == 0 ? null : object;
  }

  static <T> T array(Class<T> type) {
    Object array = Array.newInstance(type.getComponentType(), length());
    if (array instanceof long[] longs) {
      for (int i = 0; i < longs.length; i += 3) longs[i] = integer();
    } else if (array instanceof float[] floats) {
      for (int i = 0; i < floats.length; i += 3) floats[i] = (float) real();
    } else if (array instanceof double[] doubles) {
      for (int i = 0; i < doubles.length; i += 3) doubles[i] = real();
    }
    return given(type.cast(array));
  }

  static int[] ints() {
    // Two parameters may be one array.
    if (!isTame && givenCount > 0 && GIVEN[givenCount - 1] instanceof int[] same && below(2) == 0) return same;
    int[] array = new int[length()];
    for (int i = 0, value = (int) integer(); i < array.length; i++) array[i] = value + i * 5 % 7;
    return given(array);
  }

  static Cell cell() {
    if (!isTame && givenCount > 0 && GIVEN[givenCount - 1] instanceof Cell same && below(2) == 0) return same;
    Cell cell = new Cell((int) integer(), integer());
    cell.next = below(2) == 0 ? cell : new Cell(3, 4);
    return given(cell);
  }

  static Object[] objects() {
    int length = length();
    Object[] array = isTame || below(2) == 0 ? new Object[length]
        : below(3) != 0                      ? new Cell[length]
                                             : new Number[length];
    if (length > 0)
      array[0] = array instanceof Cell[] || (below(2) == 0 && !(array instanceof Number[])) ? new Cell(1, 2) : 7;
    return given(array);
  }

  static Object object() {
    return switch (below(isTame ? 1 : 7)) {
      case 0 -> cell();
      case 1 -> ints();
      case 2 -> (int) integer();
      case 3 -> integer();
      case 4 -> objects();
      case 5 -> "text";
      default -> null;
    };
  }
}
