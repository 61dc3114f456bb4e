package concurrent;

import static support.Check.attempt;
import static support.Check.outcome;
import static support.Check.show;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Thread pools: results, failures, cancellation, rejection, scheduling and shutdown. */
public class Pools {
  static void results(String label, ExecutorService pool) throws Exception {
    List<Callable<Integer>> tasks = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      int n = i;
      tasks.add(() -> n * n);
    }
    int sum = 0;
    for (Future<Integer> future : pool.invokeAll(tasks)) sum += future.get();
    show(label, sum, pool.invokeAny(List.<Callable<Integer>>of(() -> 1 / (tasks.size() - 100), () -> 7)));
    outcome("  failure", () -> pool.submit(() -> tasks.get(-1)).get());
    pool.shutdown();
    show("  terminated", pool.awaitTermination(1, TimeUnit.HOURS));
    outcome("  after shutdown", () -> pool.submit(tasks.get(0)));
  }

  static void saturation() throws Exception {
    ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.MILLISECONDS, new ArrayBlockingQueue<>(1));
    Semaphore started = new Semaphore(0);
    Callable<Void> endless = () -> {
      started.release();
      Thread.sleep(Long.MAX_VALUE);
      return null;
    };
    Future<Void> running = pool.submit(endless);
    started.acquire();
    Future<Void> queued = pool.submit(endless);
    outcome("full", () -> pool.submit(endless));
    outcome("timeout", () -> running.get(1, TimeUnit.MILLISECONDS));
    show("cancel", running.cancel(true));
    outcome("cancelled", () -> running.get());
    started.acquire();
    pool.submit(endless);
    show("never run", pool.shutdownNow().size());
    attempt("interrupted by shutdownNow", () -> queued.get());
  }

  static void scheduling() throws Exception {
    ScheduledExecutorService timer = Executors.newScheduledThreadPool(2);
    Future<?> distant = timer.schedule(() -> "distant", 1, TimeUnit.HOURS);
    show("an earlier deadline overtakes", timer.schedule(() -> "soon", 2, TimeUnit.MILLISECONDS).get());
    CountDownLatch ticks = new CountDownLatch(5);
    Future<?> periodic = timer.scheduleAtFixedRate(ticks::countDown, 0, 1, TimeUnit.MILLISECONDS);
    ticks.await();
    show("cancel", periodic.cancel(false), distant.cancel(false));
    timer.shutdown();
  }

  public static void main(String[] args) throws Exception {
    results("fixed", Executors.newFixedThreadPool(4));
    results("cached", Executors.newCachedThreadPool());
    results("work-stealing", Executors.newWorkStealingPool(3));
    saturation();
    scheduling();
    // The program ends only if this pool's idle thread times out.
    ThreadPoolExecutor idle = new ThreadPoolExecutor(0, 1, 1, TimeUnit.MILLISECONDS, new SynchronousQueue<>());
    show("left running", idle.submit(() -> "done").get());
  }
}
