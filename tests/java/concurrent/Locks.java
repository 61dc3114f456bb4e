package concurrent;

import static support.Check.inParallel;
import static support.Check.joinAll;
import static support.Check.outcome;
import static support.Check.show;
import static support.Check.start;
import static support.Check.startUntil;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** ReentrantLock, conditions, read-write locks and StampedLock. */
public class Locks {
  static int first;
  static int second;

  static void contend(String label, Lock writer, Lock reader) throws InterruptedException {
    first = second = 0;
    inParallel(6, index -> {
      boolean writes = index % 2 == 0;
      Lock lock = writes ? writer : reader;
      for (int i = 0; i < 300; i++) {
        lock.lock();
        if (writes) first++;
        if (i % 50 == 0) Thread.yield();
        if (writes) second++;
        if (first != second) throw new AssertionError(label + " let a writer in");
        lock.unlock();
      }
    });
    show(label, first, second);
  }

  static void queueing() throws InterruptedException {
    ReentrantLock fair = new ReentrantLock(true);
    List<Integer> order = new ArrayList<>();
    Thread[] threads = new Thread[4];
    fair.lock();
    for (int i = 0; i < threads.length; i++) {
      int id = i;
      threads[i] = startUntil(Thread.State.WAITING, () -> outcome("queued", () -> {
        fair.lockInterruptibly();
        order.add(id);
        fair.unlock();
      }));
    }
    threads[1].interrupt();
    threads[1].join();
    start("impatient", () -> show("tryLock", fair.tryLock(), fair.tryLock(1, TimeUnit.MILLISECONDS))).join();
    start("stranger", () -> outcome("unlock by a stranger", fair::unlock)).join();
    show("queue", fair.getQueueLength());
    fair.unlock();
    joinAll(threads);
    show("fair order", order);
  }

  static void conditions() throws InterruptedException {
    ReentrantLock lock = new ReentrantLock();
    Condition ready = lock.newCondition();
    Thread waiter = startUntil(Thread.State.WAITING, () -> {
      lock.lock();
      lock.lock();
      ready.awaitUninterruptibly();
      show("signalled", lock.getHoldCount(), Thread.interrupted());
    });
    lock.lock();
    waiter.interrupt();
    show("timed out", ready.await(1, TimeUnit.MILLISECONDS), lock.getWaitQueueLength(ready));
    ready.signal();
    lock.unlock();
    waiter.join();
    show("a dead owner keeps the lock", lock.tryLock());
  }

  public static void main(String[] args) throws Exception {
    for (boolean fair : new boolean[] {false, true}) {
      Lock lock = new ReentrantLock(fair);
      contend("ReentrantLock", lock, lock);
      ReadWriteLock readWrite = new ReentrantReadWriteLock(fair);
      contend("ReentrantReadWriteLock", readWrite.writeLock(), readWrite.readLock());
    }
    StampedLock stamped = new StampedLock();
    long optimistic = stamped.tryOptimisticRead();
    contend("StampedLock", stamped.asWriteLock(), stamped.asReadLock());
    show("optimistic reads", stamped.validate(optimistic), stamped.validate(stamped.tryOptimisticRead()));
    queueing();
    conditions();
  }
}
