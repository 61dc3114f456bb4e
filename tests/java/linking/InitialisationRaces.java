package linking;

import static support.Check.await;
import static support.Check.inParallel;
import static support.Check.show;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Threads that need a class which another is initialising wait for it, and share its success or failure. */
public class InitialisationRaces {
  static final int USERS = 6;
  static final AtomicInteger arrived = new AtomicInteger();
  static final AtomicInteger runs = new AtomicInteger();

  /** A thread that waits for a class looks runnable, so the most one can do is let all of them get close. */
  static void letOthersArrive() {
    runs.incrementAndGet();
    await(() -> arrived.get() == USERS);
    for (int i = 0; i < 20; i++) Thread.yield();
    System.gc();
  }

  static class Slow {
    static int value = 1;

    static {
      read(); // Links the instructions that the other threads will run.
      letOthersArrive();
      value = 42;
    }
  }

  static int read() {
    return Slow.value;
  }

  static class Doomed {
    static {
      letOthersArrive();
      if (runs.get() > 0) throw new IllegalStateException();
    }
  }

  static void race(String label, Supplier<Object> use) throws InterruptedException {
    arrived.set(0);
    runs.set(0);
    String[] results = new String[USERS];
    inParallel(USERS, index -> {
      Thread.currentThread().interrupt();
      arrived.incrementAndGet();
      try {
        results[index] = use.get().toString();
      } catch (LinkageError e) {
        results[index] = e.getClass().getSimpleName();
      }
      if (!Thread.interrupted()) results[index] += " and lost its interrupt";
    });
    Arrays.sort(results);
    show(label, runs, results);
  }

  public static void main(String[] args) throws Exception {
    race("success", InitialisationRaces::read);
    race("failure", () -> new Doomed());
  }
}
