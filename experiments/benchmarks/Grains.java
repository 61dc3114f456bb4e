import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.*;

/**
 * Four shapes of parallel program, whose threads compute for a given number of steps, about a nanosecond each, between
 * their dealings with each other. Shows how fine work may be and still gain from a worker. Usage: Grains STEPS...
 */
public class Grains {
  private static final int THREADS = 32;
  private static final int STEPS_IN_ALL = 30_000_000;

  static volatile long sink;

  public static void main(String[] args) throws Exception {
    for (String argument : args) {
      int steps = Integer.parseInt(argument);
      int rounds = STEPS_IN_ALL / THREADS / (steps + 200);
      time("barrier", steps, rounds, () -> barrier(steps, rounds));
      time("pipeline", steps, rounds, () -> pipeline(steps, rounds));
      time("pool", steps, rounds, () -> pool(steps, rounds));
      time("threads", steps, rounds, () -> {
        for (int round = 0; round < rounds; round++) Team.run(THREADS, member -> compute(steps));
      });
    }
  }

  interface Shape {
    void run() throws Exception;
  }

  private static void time(String name, int steps, int rounds, Shape shape) throws Exception {
    Stopwatch.report(name + "," + steps, () -> {
      shape.run();
      return (long) rounds * THREADS;
    });
  }

  private static void compute(int steps) {
    long value = steps;
    for (int i = 0; i < steps; i++) value = value * 6364136223846793005L ^ i;
    if (value == 0) sink = value;
  }

  private static void barrier(int steps, int rounds) throws Exception {
    CyclicBarrier barrier = new CyclicBarrier(THREADS);
    Team.run(THREADS, member -> {
      for (int round = 0; round < rounds; round++) {
        compute(steps);
        barrier.await();
      }
    });
  }

  private static void pipeline(int steps, int rounds) throws Exception {
    List<BlockingQueue<Integer>> queues = new ArrayList<>();
    while (queues.size() < THREADS) queues.add(new ArrayBlockingQueue<>(16));
    Team.run(THREADS, stage -> {
      for (int round = 0; round < rounds; round++) {
        if (stage > 0) queues.get(stage - 1).take();
        compute(steps);
        if (stage < THREADS - 1) queues.get(stage).put(round);
      }
    });
  }

  private static void pool(int steps, int rounds) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    List<Callable<Object>> tasks = Collections.nCopies(THREADS, Executors.callable(() -> compute(steps)));
    for (int round = 0; round < rounds; round++) pool.invokeAll(tasks);
    pool.shutdown();
  }
}
