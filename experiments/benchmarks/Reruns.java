import java.util.concurrent.atomic.AtomicInteger;

/// A small test of three threads. With an argument, it reruns itself for that many seconds and prints the rate.
public class Reruns {
    static int guarded;

    static void test() throws InterruptedException {
        Object lock = new Object();
        AtomicInteger atomic = new AtomicInteger();
        guarded = 0;
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int round = 0; round < 5; round++) {
                    synchronized (lock) {
                        guarded++;
                    }
                    atomic.incrementAndGet();
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        if (guarded != 15 || atomic.get() != 15) throw new AssertionError();
    }

    public static void main(String[] args) throws InterruptedException {
        test();
        if (args.length == 0) return;
        int seconds = Integer.parseInt(args[0]);
        long runs = 0;
        for (long end = System.nanoTime() + seconds * 1_000_000_000L; System.nanoTime() < end; runs++) test();
        System.out.println(runs / seconds + " a second");
    }
}
