package threads;

import static support.Check.inParallel;
import static support.Check.show;

import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;

/** Litmus tests whose forbidden outcomes need a missing fence, a torn access or a wide store. */
public class MemoryModel {
  static final int BATCHES = 40;
  static final int TRIALS = 2000;

  static class Trial {
    volatile int x;
    volatile int y;
    int firstSaw;
    int secondSaw;
  }

  record Message(long first, Object second) {}

  static volatile long wide;
  static Message racy = new Message(0, "");

  /** Dekker's pattern: of two threads that each write one volatile and read the other, one must see a write. */
  static int storeBuffering() throws InterruptedException {
    Trial[] trials = new Trial[TRIALS];
    AtomicInteger arrivals = new AtomicInteger();
    int[] forbidden = {0};
    Phaser batch = new Phaser(2) {
      @Override
      protected boolean onAdvance(int phase, int parties) {
        for (int i = 0; i < TRIALS; i++) {
          if (phase > 0 && trials[i].firstSaw + trials[i].secondSaw == 0) forbidden[0]++;
          trials[i] = new Trial();
        }
        return false;
      }
    };
    inParallel(2, side -> {
      for (int round = 1; round <= BATCHES; round++) {
        batch.arriveAndAwaitAdvance();
        arrivals.incrementAndGet();
        while (arrivals.get() < 2 * round) Thread.yield(); // Starts both sides together.
        for (Trial trial : trials) {
          if (side == 0) {
            trial.x = 1;
            trial.firstSaw = trial.y;
          } else {
            trial.y = 1;
            trial.secondSaw = trial.x;
          }
        }
      }
      batch.arriveAndAwaitAdvance();
    });
    return forbidden[0];
  }

  public static void main(String[] args) throws Exception {
    show("both missed the other's write", storeBuffering());

    AtomicInteger broken = new AtomicInteger();
    byte[] neighbours = new byte[4];
    inParallel(4, index -> {
      for (int i = 0; i < 20_000; i++) {
        neighbours[index]++;
        if (index % 2 == 0) {
          wide = -(i & 1);
          racy = new Message(i + 1L, "");
        } else {
          long seen = wide;
          if ((seen != 0 && seen != -1) || racy.second() == null) broken.incrementAndGet();
        }
      }
    });
    show("torn longs or unset finals", broken);
    show("neighbouring bytes", neighbours);
  }
}
