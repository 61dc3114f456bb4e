// hotspot: -Dthreads=200
// stress: 8m
package threads;

import static support.Check.awaitState;
import static support.Check.joinAll;
import static support.Check.show;
import static support.Check.showFrames;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** More live threads than a pool of stacks holds, each keeping references and monitors in its frames. */
public class Crowd {
  /** The output is the same for any number, so HotSpot is spared this many operating-system threads. */
  static final int THREADS = Integer.getInteger("threads", 20_000);
  static final CountDownLatch arrived = new CountDownLatch(THREADS);
  static final AtomicLong total = new AtomicLong();

  static final class Member extends Thread {
    final int id;
    volatile boolean released;

    Member(ThreadGroup group, int id) {
      super(group, null, "member", 256 << 10);
      this.id = id;
    }

    long hold(int depth) {
      long[] kept = {id};
      int hash = kept.hashCode();
      synchronized (kept) {
        long below = depth == 0 ? pause() : hold(depth - 1);
        if (!holdsLock(kept) || kept.hashCode() != hash) throw new AssertionError("member " + id + " was damaged");
        return below + kept[0];
      }
    }

    long pause() {
      arrived.countDown();
      while (!released) LockSupport.park();
      return 0;
    }

    @Override
    public void run() {
      total.addAndGet(hold(id % 3));
    }
  }

  public static void main(String[] args) throws Exception {
    Member[] members = new Member[THREADS];
    ThreadGroup group = null;
    for (int id = 0; id < THREADS; id++) {
      // Small groups, because JDK 17 searches a thread's group when the thread ends.
      if (id % 50 == 0) group = new ThreadGroup("crowd");
      members[id] = new Member(group, id);
      members[id].start();
    }
    arrived.await();
    System.gc();
    for (int id : new int[] {0, THREADS / 6 * 3 + 1, THREADS / 3 * 3 - 1}) {
      awaitState(members[id], Thread.State.WAITING);
      showFrames("depth " + id % 3, members[id].getStackTrace());
    }
    for (int half = 0; half < 2; half++) {
      for (int id = half; id < THREADS; id += 2) {
        members[id].released = true;
        LockSupport.unpark(members[id]);
      }
      if (half == 0) System.gc();
    }
    joinAll(members);
    for (int id = 0; id < THREADS; id++) total.addAndGet(-id * (id % 3 + 1L));
    show("unaccounted for", total);
  }
}
