package memory;

import static support.Check.churn;
import static support.Check.inParallel;
import static support.Check.joinAll;
import static support.Check.show;
import static support.Check.startUntil;

import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/** Identity hashes and monitors, in each combination, stay with an object when it moves. */
public class Identity {
  static void hashes() {
    Object[] objects = new Object[3000];
    int[] hashes = new int[objects.length];
    Map<Object, Integer> positions = new IdentityHashMap<>();
    for (int i = 0; i < objects.length; i++) {
      // Every length modulo the alignment, in case the hash is stored after the object.
      objects[i] = i % 3 == 0 ? new Object() : i % 3 == 1 ? new byte[i % 17] : new Object[] {objects[i - 1]};
      hashes[i] = objects[i].hashCode();
      positions.put(objects[i], i);
    }
    int changed = 0;
    for (int round = 0; round < 3; round++) {
      System.gc();
      for (int i = 0; i < objects.length; i++) {
        if (objects[i].hashCode() != hashes[i] || positions.get(objects[i]) != i) changed++;
      }
    }
    Set<Integer> distinct = new HashSet<>();
    for (int hash : hashes) distinct.add(hash);
    show("hashes", changed, distinct.size() > 2900, System.identityHashCode(null));
  }

  static void hashAndLock() {
    int[] hashedFirst = {1};
    int[] lockedFirst = {2};
    int first = hashedFirst.hashCode();
    int second;
    synchronized (hashedFirst) {
      synchronized (lockedFirst) {
        second = lockedFirst.hashCode();
        System.gc();
        show("locked", Thread.holdsLock(hashedFirst), Thread.holdsLock(lockedFirst), first == hashedFirst.hashCode());
        show("a clone is not locked", Thread.holdsLock(lockedFirst.clone()));
      }
    }
    System.gc();
    show("unlocked", first == hashedFirst.hashCode(), second == lockedFirst.hashCode(), Thread.holdsLock(lockedFirst));
  }

  static void contended() throws InterruptedException {
    StringBuilder lock = new StringBuilder();
    Thread waiting = startUntil(Thread.State.WAITING, () -> {
      synchronized (lock) {
        lock.wait();
        lock.append('x');
      }
    });
    Thread entering;
    synchronized (lock) {
      entering = startUntil(Thread.State.BLOCKED, () -> {
        synchronized (lock) {
          lock.append('x');
        }
      });
      System.gc();
      lock.notify();
      System.gc();
    }
    joinAll(waiting, entering);
    show("waiters followed the object", lock);
  }

  /** Threads race to hash and to lock fresh objects, and inflate monitors that are soon garbage. */
  static void races() throws InterruptedException {
    int[][] counters = new int[3000][1];
    int[][] seen = new int[4][counters.length];
    inParallel(4, index -> {
      for (int i = 0; i < counters.length; i++) {
        if (index % 2 == 0) seen[index][i] = counters[i].hashCode();
        synchronized (counters[i]) {
          counters[i][0]++;
          if (i % 100 == 0) Thread.yield();
          if (index % 2 == 1) seen[index][i] = counters[i].hashCode();
        }
        if (i % 10 == 0) churn(1);
      }
    });
    for (int[] hashes : seen) show("same hashes", Arrays.equals(hashes, seen[0]));
    show("counters", Arrays.deepHashCode(counters));
  }

  public static void main(String[] args) throws Exception {
    hashes();
    hashAndLock();
    contended();
    races();
  }
}
