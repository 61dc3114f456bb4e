import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Starting threads, handing control from one to the next, and meeting at a barrier. Each returns its count. */
public class ThreadOperations {
  static final int RING = 8;
  static final int HAND_OFFS = 40_000;
  static volatile int turn;

  static long spawn() throws InterruptedException {
    AtomicLong ran = new AtomicLong();
    for (int batch = 0; batch < 50; batch++) Team.run(100, member -> ran.incrementAndGet());
    return ran.get();
  }

  static long monitorHandOff() throws InterruptedException {
    Object lock = new Object();
    turn = 0;
    Team.run(2, member -> {
      synchronized (lock) {
        for (int mine = member; mine < HAND_OFFS; mine += 2) {
          while (turn != mine) lock.wait();
          turn = mine + 1;
          lock.notify();
        }
      }
    });
    return turn;
  }

  static long parkHandOff() throws InterruptedException {
    Thread[] ring = new Thread[RING];
    CyclicBarrier formed = new CyclicBarrier(RING);
    turn = 0;
    Team.run(RING, member -> {
      ring[member] = Thread.currentThread();
      formed.await();
      for (int mine = member; mine < HAND_OFFS; mine += RING) {
        while (turn != mine) LockSupport.park();
        turn = mine + 1;
        LockSupport.unpark(ring[(member + 1) % RING]);
      }
    });
    return turn;
  }

  static long barrier() throws InterruptedException {
    AtomicLong arrivals = new AtomicLong();
    CyclicBarrier barrier = new CyclicBarrier(100, () -> arrivals.addAndGet(100));
    Team.run(barrier.getParties(), member -> {
      for (int round = 0; round < 400; round++) barrier.await();
    });
    return arrivals.get();
  }

  public static void main(String[] args) throws Exception {
    Stopwatch.report("spawn", ThreadOperations::spawn);
    Stopwatch.report("monitor-hand-off", ThreadOperations::monitorHandOff);
    Stopwatch.report("park-hand-off", ThreadOperations::parkHandOff);
    Stopwatch.report("barrier", ThreadOperations::barrier);
  }
}
