// Each step is synchronised, but the steps together are not.

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

// expect: uncaught java.lang.AssertionError
class VolatileIncrement extends Corpus {
    static volatile int count;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Callable<Object> increment = () -> {
            guarded(pool, () -> count++);
            return null;
        };
        pool.invokeAll(List.of(increment, increment));
        pool.shutdown();
        check(pool.awaitTermination(1, TimeUnit.SECONDS) && count == 2);
    }
}

// expect: exit status 3
class Overdraft extends Corpus {
    public static void main(String[] args) throws Exception {
        AtomicInteger balance = new AtomicInteger(10);
        Body withdraw = () -> {
            int seen = balance.get();
            if (seen >= 10 && FIXED) balance.compareAndSet(seen, seen - 10);
            if (seen >= 10 && !FIXED) balance.addAndGet(-10);
        };
        together(withdraw, withdraw);
        System.exit(balance.get() < 0 ? 3 : 0);
    }
}

// expect: uncaught java.lang.AssertionError
class PutIfAbsent extends Corpus {
    public static void main(String[] args) throws Exception {
        Map<String, AtomicInteger> counts = new ConcurrentHashMap<>();
        Body count = () -> {
            if (FIXED) counts.putIfAbsent("key", new AtomicInteger());
            if (!counts.containsKey("key")) counts.put("key", new AtomicInteger());
            counts.get("key").incrementAndGet();
        };
        together(count, count);
        check(counts.get("key").get() == 2);
    }
}

// expect: uncaught java.lang.AssertionError
class RecycledNode extends Corpus {
    static class Node {
        volatile Node next;
    }

    static final AtomicStampedReference<Node> top = new AtomicStampedReference<>(null, 0);

    static boolean replace(Node seen, Node next, int stamp) {
        return top.compareAndSet(seen, next, stamp, FIXED ? stamp + 1 : stamp);
    }

    static void push(Node node) {
        int[] stamp = {0};
        do node.next = top.get(stamp);
        while (!replace(node.next, node, stamp[0]));
    }

    static Node pop() {
        int[] stamp = {0};
        Node node;
        do node = top.get(stamp);
        while (node != null && !replace(node, node.next, stamp[0]));
        return node;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 3; i++) push(new Node());
        together(() -> pop(), () -> {
            Node first = pop();
            pop();
            push(first);
        });
        check(pop() != null && pop() == null);
    }
}

// expect: uncaught java.lang.AssertionError
class TwoStages extends Corpus {
    static int first, second;

    public static void main(String[] args) throws Exception {
        Object one = new Object(), two = new Object(), both = new Object();
        Body[] bodies = new Body[11];
        Arrays.fill(bodies, (Body) () -> guarded(both, () -> {
            synchronized (one) { first = 1; }
            synchronized (two) { second = 2; }
        }));
        bodies[10] = () -> guarded(both, () -> {
            synchronized (one) { if (first == 0) return; }
            synchronized (two) { check(second == 2); }
        });
        together(bodies);
    }
}

// expect: uncaught java.util.concurrent.RejectedExecutionException
class SubmitAfterShutdown extends Corpus {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        together(() -> guarded(pool, pool::shutdown), () -> guarded(pool, () -> {
            if (!pool.isShutdown()) pool.execute(() -> {});
        }));
    }
}

// expect: uncaught java.lang.AssertionError
class CallbackOrder extends Corpus {
    public static void main(String[] args) throws Exception {
        AtomicBoolean logged = new AtomicBoolean();
        CompletableFuture<Integer> answer = CompletableFuture.supplyAsync(() -> 42);
        CompletableFuture<Void> logging = answer.thenRun(() -> logged.set(true));
        (FIXED ? logging : answer).get(1, TimeUnit.SECONDS);
        check(logged.get());
    }
}
