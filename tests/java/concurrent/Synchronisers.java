package concurrent;

import static support.Check.inParallel;
import static support.Check.outcome;
import static support.Check.show;
import static support.Check.startUntil;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** Semaphores, latches, barriers, phasers, exchangers and atomics. */
public class Synchronisers {
  volatile int updated;

  static void barriers() throws InterruptedException {
    int[] cells = new int[5];
    long[] digest = {0};
    CyclicBarrier barrier = new CyclicBarrier(cells.length, () -> digest[0] = digest[0] * 7 + Arrays.hashCode(cells));
    inParallel(cells.length, index -> {
      for (int round = 0; round < 100; round++) {
        cells[index] += index + round;
        barrier.await();
      }
    });
    show("barrier", digest);
    Thread stranded = startUntil(Thread.State.WAITING, () -> {
      try {
        barrier.await();
      } catch (BrokenBarrierException e) {
        cells[0] = -1;
      }
    });
    outcome("timeout", () -> barrier.await(1, TimeUnit.MILLISECONDS));
    stranded.join();
    show("broken", barrier.isBroken(), cells[0]);

    Phaser phaser = new Phaser(4);
    int[] lastPhase = new int[4];
    inParallel(4, index -> {
      for (int i = 0; i < 10 * index; i++) phaser.arriveAndAwaitAdvance();
      lastPhase[index] = phaser.arriveAndDeregister();
    });
    show("phaser", lastPhase, phaser.isTerminated());
  }

  static void atomics() throws InterruptedException {
    AtomicLong sum = new AtomicLong();
    LongAdder adder = new LongAdder();
    DoubleAccumulator maximum = new DoubleAccumulator(Math::max, 0);
    AtomicIntegerArray array = new AtomicIntegerArray(3);
    AtomicReference<BigInteger> boxed = new AtomicReference<>(BigInteger.ZERO);
    Synchronisers holder = new Synchronisers();
    var updater = AtomicIntegerFieldUpdater.newUpdater(Synchronisers.class, "updated");
    inParallel(4, index -> {
      for (int i = 0; i < 1000; i++) {
        sum.addAndGet(1L << 31);
        adder.increment();
        maximum.accumulate(i * index);
        array.incrementAndGet(i % 3);
        boxed.accumulateAndGet(BigInteger.TEN, BigInteger::add);
        updater.decrementAndGet(holder);
      }
    });
    show("atomics", sum, adder, maximum, array, boxed, holder.updated);
  }

  public static void main(String[] args) throws Exception {
    Semaphore permits = new Semaphore(3);
    AtomicInteger inside = new AtomicInteger();
    CountDownLatch gate = new CountDownLatch(10);
    inParallel(10, index -> {
      gate.countDown();
      gate.await();
      for (int i = 0; i < 50; i++) {
        permits.acquire();
        if (inside.incrementAndGet() > 3) throw new AssertionError("too many permits");
        Thread.yield();
        inside.decrementAndGet();
        permits.release();
      }
    });
    show("semaphore", permits.availablePermits(), permits.tryAcquire(4, 1, TimeUnit.MILLISECONDS));
    show("latch", gate.getCount(), new CountDownLatch(1).await(1, TimeUnit.MILLISECONDS));

    Exchanger<Integer> exchanger = new Exchanger<>();
    int[] held = {0, 1000};
    inParallel(2, index -> {
      for (int i = 0; i < 21; i++) held[index] = exchanger.exchange(held[index] + 1);
    });
    show("exchanger", held);
    barriers();
    atomics();
  }
}
