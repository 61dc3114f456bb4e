package concurrent;

import static support.Check.attempt;
import static support.Check.outcome;
import static support.Check.show;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;

/** Fork/join tasks, CompletableFuture and Flow. */
public class ForkJoinAndFutures {
  static class Fibonacci extends RecursiveTask<Integer> {
    final int n;

    Fibonacci(int n) { this.n = n; }

    @Override
    protected Integer compute() {
      if (n < 0) throw new IllegalArgumentException();
      if (n < 2) return n;
      ForkJoinTask<Integer> other = new Fibonacci(n - 1).fork();
      return new Fibonacci(n - 2).compute() + other.join();
    }
  }

  public static void main(String[] args) throws Exception {
    ForkJoinPool pool = new ForkJoinPool(4);
    show("own pool", pool.invoke(new Fibonacci(18)));
    show("common pool", new Fibonacci(15).fork().join());
    outcome("failure", () -> pool.invoke(new Fibonacci(-1)));
    long[] sums = new long[5000];
    Arrays.fill(sums, 3);
    Arrays.parallelPrefix(sums, Long::sum);
    show("prefix sums", sums[0], sums[4999]);

    CompletableFuture<Integer> source = new CompletableFuture<>();
    CompletableFuture<Integer> chain = source;
    for (int i = 0; i < 200; i++) chain = chain.thenApplyAsync(n -> n + 1, pool);
    CompletableFuture<Integer> combined = chain.thenCombine(CompletableFuture.supplyAsync(() -> 1000), Integer::sum);
    CompletableFuture<Integer> failed = source.thenApply(n -> 1 / n);
    show("pending", combined.getNow(-1));
    source.complete(0);
    show("combined", combined.get(), failed.handle((value, thrown) -> thrown.getCause()).join());
    outcome("allOf", () -> CompletableFuture.allOf(combined, failed).join());
    attempt("orTimeout", () -> new CompletableFuture<>().orTimeout(1, TimeUnit.MILLISECONDS).get());

    // Each task blocks until all have started, so the pool must add threads beyond its parallelism.
    Phaser all = new Phaser(8);
    List<ForkJoinTask<Integer>> blocked = new ArrayList<>();
    for (int i = 0; i < 8; i++) blocked.add(pool.submit(all::arriveAndAwaitAdvance));
    for (ForkJoinTask<Integer> task : blocked) task.get();
    show("managed blocking", all.getPhase());

    List<Integer> received = new ArrayList<>();
    CompletableFuture<Void> consumed;
    try (SubmissionPublisher<Integer> publisher = new SubmissionPublisher<>(pool, 2)) {
      consumed = publisher.consume(received::add);
      for (int i = 0; i < 12; i++) publisher.submit(i);
    }
    consumed.join();
    show("flow", received);
  }
}
