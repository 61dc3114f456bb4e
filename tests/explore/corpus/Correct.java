// Programs that a careless tool would report.

import java.lang.ref.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;

// expect: nothing
class SpinsForSleeper extends Corpus {
    static volatile boolean ready;

    public static void main(String[] args) throws Exception {
        together(() -> {
            Thread.sleep(3_600_000);
            ready = true;
        }, () -> {
            while (!ready) {}
        }, () -> {
            while (!ready) Thread.yield();
        });
    }
}

// expect: nothing
class WatchesTheClock extends Corpus {
    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        start(() -> {
            long end = System.nanoTime() + 1_000_000_000L;
            while (System.nanoTime() < end) {}
            done.countDown();
        });
        check(done.await(3, TimeUnit.SECONDS));
    }
}

// expect: nothing
class TimedWaits extends Corpus {
    public static void main(String[] args) throws Exception {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        Thread producer = start(() -> {
            Thread.sleep(200);
            queue.put(1);
        });
        check(queue.poll(100, TimeUnit.MILLISECONDS) == null);
        check(queue.poll(1, TimeUnit.SECONDS) == 1);
        producer.join(1000);
        check(!producer.isAlive());
    }
}

// expect: nothing
class LeavesDaemonsAndPools extends Corpus {
    public static void main(String[] args) throws Exception {
        for (Runnable body : List.<Runnable>of(new Semaphore(0)::acquireUninterruptibly, () -> { while (true) {} })) {
            Thread daemon = new Thread(body);
            daemon.setDaemon(true);
            daemon.start();
        }
        check(Executors.newCachedThreadPool().submit(() -> 1).get() == 1);
    }
}

// expect: nothing
class LeavesPoolIdle extends Corpus {
    public static void main(String[] args) throws Exception {
        check(Executors.newFixedThreadPool(2).submit(() -> 1).get() == 1);
    }
}

// expect: nothing
class ParallelStream extends Corpus {
    public static void main(String[] args) {
        check(IntStream.range(0, 64).parallel().sum() == 2016);
    }
}

// expect: nothing
class StartsAfresh extends Corpus {
    static int runs;

    public static void main(String[] args) throws Exception {
        check(++runs == 1 && System.getProperty("ran") == null);
        System.setProperty("ran", "yes");
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "7");
        check(ForkJoinPool.getCommonPoolParallelism() == 7);
        // It is never closed, so descriptors would run out if they lasted from one schedule to the next.
        check(Files.newInputStream(Path.of("/dev/null")).read() == -1);
        Reference<Object> weak = new WeakReference<>(new Object());
        together(System::gc, () -> check((new byte[100_000])[99_999] == 0));
        check(weak.get() == null);
    }
}

// expect: nothing
class HarmlessRace extends Corpus {
    static boolean seen;

    public static void main(String[] args) throws Exception {
        Body see = () -> seen = true;
        together(see, see);
        check(seen);
    }
}

// expect: nothing
class UsesTemporaryFile extends Corpus {
    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("heddle", null);
        together(() -> Files.writeString(file, "text"), () -> check(Files.exists(file)));
        Files.delete(file);
    }
}

// expect: nothing
class ResetsOnSomePaths extends Corpus {
    public static void main(String[] args) throws Exception {
        together(() -> {
            int count = 0;
            do {
                if (args.length != 0) count = 0;
            } while (++count < 1000);
        });
    }
}

// expect: nothing
class InterruptedOutOfCycle extends Corpus {
    public static void main(String[] args) throws Exception {
        var a = new java.util.concurrent.locks.ReentrantLock();
        Object b = new Object();
        a.lock();
        Thread waiter = start(() -> {
            synchronized (b) {
                try {
                    a.lockInterruptibly();
                    a.unlock();
                } catch (InterruptedException expected) {
                }
            }
        });
        start(() -> {
            Thread.sleep(1000);
            waiter.interrupt();
        });
        synchronized (b) {
            a.unlock();
        }
    }
}
