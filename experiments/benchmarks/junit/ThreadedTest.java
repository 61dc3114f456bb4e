import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.IntStream;
import org.junit.Test;

/** Twenty short threaded tests, for timing a whole run of JUnit 4. */
public class ThreadedTest {
    private static final int THREADS = 4;
    private static final int ROUNDS = 200;
    private static final int TOTAL = THREADS * ROUNDS;

    private interface Step {
        void run() throws Exception;
    }

    private int count;

    private static void together(Step step) throws Exception {
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            tasks.add(new FutureTask<>(() -> {
                for (int round = 0; round < ROUNDS; round++) step.run();
                return null;
            }));
            new Thread(tasks.get(i), "tester-" + i).start();
        }
        for (FutureTask<Void> task : tasks) task.get();
    }

    private void countUnder(Lock lock) throws Exception {
        together(() -> {
            lock.lock();
            count++;
            lock.unlock();
        });
        assertEquals(TOTAL, count);
    }

    private static void passThrough(BlockingQueue<Integer> queue) throws Exception {
        FutureTask<Integer> consumer = new FutureTask<>(() -> {
            int sum = 0;
            for (int i = 0; i < TOTAL; i++) sum += queue.take();
            return sum;
        });
        new Thread(consumer).start();
        together(() -> queue.put(1));
        assertEquals(TOTAL, (int) consumer.get());
    }

    private static void submitTo(ExecutorService pool) throws Exception {
        together(() -> assertEquals(1, (int) pool.submit(() -> 1).get()));
        pool.shutdown();
    }

    @Test public void reentrantLock() throws Exception { countUnder(new ReentrantLock()); }
    @Test public void fairLock() throws Exception { countUnder(new ReentrantLock(true)); }
    @Test public void writeLock() throws Exception { countUnder(new ReentrantReadWriteLock().writeLock()); }
    @Test public void stampedLock() throws Exception { countUnder(new StampedLock().asWriteLock()); }
    @Test public void arrayQueue() throws Exception { passThrough(new ArrayBlockingQueue<>(8)); }
    @Test public void linkedQueue() throws Exception { passThrough(new LinkedBlockingQueue<>()); }
    @Test public void synchronousQueue() throws Exception { passThrough(new SynchronousQueue<>()); }
    @Test public void transferQueue() throws Exception { passThrough(new LinkedTransferQueue<>()); }
    @Test public void fixedPool() throws Exception { submitTo(Executors.newFixedThreadPool(2)); }
    @Test public void cachedPool() throws Exception { submitTo(Executors.newCachedThreadPool()); }
    @Test public void scheduledPool() throws Exception { submitTo(Executors.newScheduledThreadPool(2)); }
    @Test public void forkJoinPool() throws Exception { submitTo(new ForkJoinPool(2)); }

    @Test public void monitor() throws Exception {
        together(() -> {
            synchronized (this) {
                count++;
            }
        });
        assertEquals(TOTAL, count);
    }

    @Test public void atomic() throws Exception {
        AtomicInteger sum = new AtomicInteger();
        together(sum::incrementAndGet);
        assertEquals(TOTAL, sum.get());
    }

    @Test public void map() throws Exception {
        ConcurrentMap<String, Integer> counts = new ConcurrentHashMap<>();
        together(() -> counts.merge("key", 1, Integer::sum));
        assertEquals(TOTAL, (int) counts.get("key"));
    }

    @Test public void synchronizedList() throws Exception {
        List<Integer> list = Collections.synchronizedList(new ArrayList<>());
        together(() -> list.add(1));
        assertEquals(TOTAL, list.size());
    }

    @Test public void barrier() throws Exception {
        together(new CyclicBarrier(THREADS, () -> count++)::await);
        assertEquals(ROUNDS, count);
    }

    @Test public void phaser() throws Exception {
        Phaser phaser = new Phaser(THREADS);
        together(phaser::arriveAndAwaitAdvance);
        assertEquals(ROUNDS, phaser.getPhase());
    }

    @Test public void futures() {
        assertEquals(6, (int) CompletableFuture.supplyAsync(() -> 2).thenApplyAsync(two -> 3 * two).join());
    }

    @Test public void parallelStream() {
        assertEquals(499_500, IntStream.range(0, 1000).parallel().sum());
    }
}
