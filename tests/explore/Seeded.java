import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

/// Prints everything that usually differs from one run to the next.
public class Seeded {
    static int racy;

    public static void main(String[] args) throws Exception {
        StringBuffer order = new StringBuffer();
        Reference<Object> weak = new WeakReference<>(new Object());
        List<Thread> threads = new ArrayList<>();
        for (char name : "abc".toCharArray()) {
            threads.add(new Thread(() -> {
                for (int i = 0; i < 20_000; i++) {
                    racy += new int[50].length;
                    if (i % 1000 == 0) order.append(name);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        System.out.println(order + " " + racy);
        System.out.println(new Object().hashCode() + " " + new Random().nextLong() + " " + UUID.randomUUID());
        System.out.println(ThreadLocalRandom.current().nextLong() + " " + Math.random() + " " + Set.of(1, 2, 3, 4, 5));
        System.out.println(System.currentTimeMillis() + " " + Runtime.getRuntime().availableProcessors());
        boolean wasKept = weak.get() != null;
        System.gc();
        System.out.println("kept " + wasKept + ", then cleared " + (weak.get() == null));
        long before = System.nanoTime();
        Thread.sleep(TimeUnit.HOURS.toMillis(24));
        System.out.println("slept " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - before));
    }
}
