import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.*;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * The cost of one operation on each synchroniser and executor of java.util.concurrent, while an even number of threads
 * use it. Usage: Synchronisers THREADS [CASE...]; with no arguments it lists the cases. -Dthreads=virtual selects
 * virtual threads, from Java 21.
 */
public class Synchronisers {
  private static final long TARGET_NANOSECONDS = 40_000_000;
  private static final int LEAST_ROUNDS = 8;
  private static final int MOST_WARMING_THREADS = 100;
  private static final int REPETITIONS = 3;
  private static final ThreadFactory FACTORY = factory();
  private static final Map<String, Case> CASES = new LinkedHashMap<>();

  /** Does `rounds` operations for each of `threads`, and returns the nanoseconds that took. */
  interface Case {
    long time(int threads, int rounds) throws Exception;
  }

  record Run(int rounds, long nanoseconds) {}

  interface Step {
    void run(int member, int round) throws Exception;
  }

  static {
    team("synchronized", threads -> {
      long[] count = new long[1];
      return (member, round) -> { synchronized (count) { count[0]++; } };
    });
    team("wait-notifyAll", threads -> {
      long[] arrived = new long[1];
      return (member, round) -> {
        synchronized (arrived) {
          if (++arrived[0] % threads == 0) arrived.notifyAll();
          while (arrived[0] < (round + 1L) * threads) arrived.wait();
        }
      };
    });
    team("ReentrantLock", threads -> locking(new ReentrantLock(), null));
    team("ReentrantLock-fair", threads -> locking(new ReentrantLock(true), null));
    team("Condition", threads -> {
      Lock lock = new ReentrantLock();
      Condition[] turns = new Condition[threads];
      Arrays.setAll(turns, i -> lock.newCondition());
      int[] whose = new int[1];
      return (member, round) -> {
        lock.lock();
        while (whose[0] != member) turns[member].await();
        turns[whose[0] = (member + 1) % threads].signal();
        lock.unlock();
      };
    });
    team("ReentrantReadWriteLock", threads -> mostlyReading(new ReentrantReadWriteLock()));
    team("StampedLock", threads -> mostlyReading(new StampedLock().asReadWriteLock()));
    team("Semaphore", threads -> {
      Semaphore permits = new Semaphore(1 + threads / 10);
      return (member, round) -> {
        permits.acquire();
        Thread.yield();
        permits.release();
      };
    });
    CASES.put("CountDownLatch", (threads, rounds) -> {
      CountDownLatch[] latches = new CountDownLatch[rounds];
      for (int i = 0; i < rounds; i++) latches[i] = new CountDownLatch(threads);
      return timeTeam(threads, rounds, (member, round) -> {
        latches[round].countDown();
        latches[round].await();
      });
    });
    team("CyclicBarrier", threads -> {
      CyclicBarrier barrier = new CyclicBarrier(threads);
      return (member, round) -> barrier.await();
    });
    team("Phaser", threads -> {
      Phaser phaser = new Phaser(threads);
      return (member, round) -> phaser.arriveAndAwaitAdvance();
    });
    team("Exchanger", threads -> {
      List<Exchanger<Integer>> pairs = new ArrayList<>();
      while (pairs.size() < threads / 2) pairs.add(new Exchanger<>());
      return (member, round) -> check(pairs.get(member / 2).exchange(member), member ^ 1);
    });
    team("SynchronousQueue", threads -> passing(new SynchronousQueue<>()));
    team("ArrayBlockingQueue", threads -> passing(new ArrayBlockingQueue<>(64)));
    team("LinkedBlockingQueue", threads -> passing(new LinkedBlockingQueue<>(64)));
    team("LinkedBlockingDeque", threads -> passing(new LinkedBlockingDeque<>(64)));
    team("PriorityBlockingQueue", threads -> passing(new PriorityBlockingQueue<>()));
    team("LinkedTransferQueue", threads -> {
      TransferQueue<Integer> queue = new LinkedTransferQueue<>();
      return (member, round) -> { if (member % 2 == 0) queue.transfer(1); else check(queue.take(), 1); };
    });
    team("DelayQueue", threads -> {
      DelayQueue<Due> queue = new DelayQueue<>();
      return (member, round) -> { if (member % 2 == 0) queue.put(new Due()); else queue.take(); };
    });
    team("CompletableFuture", threads -> {
      List<CompletableFuture<Integer>> turns = new ArrayList<>();
      for (int i = 0; i < threads; i++) turns.add(new CompletableFuture<>());
      turns.get(0).complete(0);
      return (member, round) -> {
        int passes = turns.get(member).get();
        check(passes, round * threads + member);
        turns.set(member, new CompletableFuture<>());
        turns.get((member + 1) % threads).complete(passes + 1);
      };
    });
    executor("single-thread", threads -> Executors.newSingleThreadExecutor(FACTORY));
    executor("fixed-pool", threads -> Executors.newFixedThreadPool(threads, FACTORY));
    executor("cached-pool", threads -> Executors.newCachedThreadPool(FACTORY));
    executor("scheduled-pool", threads -> Executors.newScheduledThreadPool(threads, FACTORY));
    // Each idle thread of this pool scans the queues of all the others, so thousands take minutes on any VM.
    executor("ForkJoinPool", threads -> new ForkJoinPool(Math.min(threads, 100)));
    if (Runtime.version().feature() >= 21) executor("thread-per-task", threads -> threadPerTask());
  }

  static final class Due implements Delayed {
    @Override public long getDelay(TimeUnit unit) { return 0; }
    @Override public int compareTo(Delayed other) { return 0; }
  }

  public static void main(String[] args) throws Exception {
    if (args.length == 0) {
      CASES.keySet().forEach(System.out::println);
      return;
    }
    int threads = Integer.parseInt(args[0]);
    List<String> names = args.length > 1 ? List.of(args).subList(1, args.length) : List.copyOf(CASES.keySet());
    if (threads % 2 != 0 || !CASES.keySet().containsAll(names)) {
      throw new IllegalArgumentException("expected an even number of threads, and cases from " + CASES.keySet());
    }
    FutureTask<Void> all = new FutureTask<>(() -> {
      for (String name : names) report(name, threads);
      return null;
    });
    FACTORY.newThread(all).start();
    all.get();
  }

  /** Prints the name, the median time and the number of operations. A slow case is timed only once. */
  private static void report(String name, int threads) throws Exception {
    Case subject = CASES.get(name);
    // A crowd makes so few rounds that its code would still be cold.
    if (threads > MOST_WARMING_THREADS) calibrate(subject, MOST_WARMING_THREADS);
    Run first = calibrate(subject, threads);
    List<Long> times = new ArrayList<>();
    if (first.nanoseconds > 8 * TARGET_NANOSECONDS) times.add(first.nanoseconds);
    else while (times.size() < REPETITIONS) times.add(subject.time(threads, first.rounds));
    times.sort(null);
    System.out.println(name + " " + times.get(times.size() / 2) + " " + (long) threads * first.rounds);
  }

  /** Makes ever longer runs, which warm the code up, and returns the first that is long enough. */
  private static Run calibrate(Case subject, int threads) throws Exception {
    for (int rounds = LEAST_ROUNDS; ; ) {
      long nanoseconds = subject.time(threads, rounds);
      if (nanoseconds >= TARGET_NANOSECONDS) return new Run(rounds, nanoseconds);
      rounds = (int) Math.ceil(rounds * Math.min(4, 1.25 * TARGET_NANOSECONDS / nanoseconds));
    }
  }

  private static void team(String name, IntFunction<Step> prepare) {
    CASES.put(name, (threads, rounds) -> timeTeam(threads, rounds, prepare.apply(threads)));
  }

  /** Starting and ending the threads is not timed. */
  private static long timeTeam(int threads, int rounds, Step step) throws InterruptedException {
    CountDownLatch started = new CountDownLatch(threads), go = new CountDownLatch(1), done = new CountDownLatch(threads);
    for (int i = 0; i < threads; i++) {
      int member = i;
      FACTORY.newThread(() -> {
        try {
          started.countDown();
          go.await();
          for (int round = 0; round < rounds; round++) step.run(member, round);
          done.countDown();
        } catch (Exception e) {
          e.printStackTrace();
          System.exit(1);
        }
      }).start();
    }
    started.await();
    long start = System.nanoTime();
    go.countDown();
    done.await();
    return System.nanoTime() - start;
  }

  /** A round submits one task for each thread of the pool, and waits for their futures. */
  private static void executor(String name, Function<Integer, ExecutorService> create) {
    CASES.put(name, (threads, rounds) -> {
      ExecutorService pool = create.apply(threads);
      AtomicLong ran = new AtomicLong();
      long start = 0;
      for (int round = -1; round < rounds; round++) {
        if (round == 0) start = System.nanoTime();
        List<Future<Long>> futures = new ArrayList<>();
        for (int i = 0; i < threads; i++) futures.add(pool.submit(ran::incrementAndGet));
        for (Future<Long> future : futures) future.get();
      }
      long elapsed = System.nanoTime() - start;
      check(ran.get(), (rounds + 1L) * threads);
      pool.shutdown();
      pool.awaitTermination(1, TimeUnit.MINUTES);
      return elapsed;
    });
  }

  private static Step mostlyReading(ReadWriteLock lock) {
    return locking(lock.writeLock(), lock.readLock());
  }

  private static Step locking(Lock writing, Lock reading) {
    long[] count = new long[1];
    return (member, round) -> {
      Lock lock = reading == null || (member + round) % 10 == 0 ? writing : reading;
      lock.lock();
      if (lock == writing) count[0]++;
      lock.unlock();
    };
  }

  private static Step passing(BlockingQueue<Integer> queue) {
    return (member, round) -> { if (member % 2 == 0) queue.put(1); else check(queue.take(), 1); };
  }

  private static void check(long actual, long expected) {
    if (actual != expected) throw new IllegalStateException("expected " + expected + ", got " + actual);
  }

  private static ExecutorService threadPerTask() {
    try {
      Method create = Executors.class.getMethod("newThreadPerTaskExecutor", ThreadFactory.class);
      return (ExecutorService) create.invoke(null, FACTORY);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static ThreadFactory factory() {
    if (!"virtual".equals(System.getProperty("threads"))) return Thread::new;
    try {
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      return (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("virtual threads need Java 21 or later", e);
    }
  }
}
