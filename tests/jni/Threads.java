import java.util.Arrays;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;

/** What native code may assume of its OS thread, and threads that native code starts. */
public class Threads {
  static native void setLocal(int value);
  static native int getLocal();
  static native void block();
  static native void release();
  static native int[] runAttached(Runnable body, String name, ThreadGroup group, boolean daemon, Object lock);
  static native int detach();

  public static void main(String[] args) throws Exception {
    System.loadLibrary("threads");
    System.out.println("set by JNI_OnLoad: " + getLocal());
    threadLocals();
    blocking();
    attaching();
    new Thread(() -> System.out.println("the VM waits for this thread")).start();
  }

  static void inParallel(int count, IntConsumer body, Runnable meanwhile) throws Exception {
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      int index = i;
      (threads[i] = new Thread(() -> body.accept(index))).start();
    }
    meanwhile.run();
    for (Thread thread : threads) thread.join();
  }

  static void threadLocals() throws Exception {
    int[] seen = new int[4];
    CyclicBarrier barrier = new CyclicBarrier(seen.length);
    inParallel(seen.length, index -> {
      for (int round = 0; round < 50; round++) {
        setLocal(getLocal() + index + 1);
        try {
          barrier.await();
        } catch (Exception e) {
          throw new AssertionError(e);
        }
      }
      seen[index] = getLocal();
    }, System::gc);
    System.out.println("thread-locals: " + Arrays.toString(seen));
  }

  /** Has more threads alive at once than Heddle has stacks, so some need those of the blocked threads. */
  static void useEveryStack() {
    int count = 2100;
    Phaser all = new Phaser(count) {
      @Override
      protected boolean onAdvance(int phase, int parties) {
        System.gc();
        return true;
      }
    };
    for (int i = 0; i < count; i++) new Thread(all::arriveAndAwaitAdvance).start();
    all.awaitAdvance(0);
  }

  static void blocking() throws Exception {
    Semaphore started = new Semaphore(0);
    inParallel(8, index -> {
      started.release();
      block();
    }, () -> {
      started.acquireUninterruptibly(8);
      useEveryStack();
      for (int i = 0; i < 8; i++) release();
    });
    System.out.println("blocked threads stopped nobody");
  }

  static void attaching() {
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println("uncaught: " + thrown));
    Thread[] attached = new Thread[1];
    Runnable describe = () -> {
      Thread self = attached[0] = Thread.currentThread();
      System.gc();
      String name = self.getName().replaceAll("\\d+", "N");
      System.out.println(name + " " + self.getThreadGroup().getName() + " " + self.isDaemon() + " " + detach());
    };
    Object lock = new Object();
    System.out.println(Arrays.toString(runAttached(describe, "named", new ThreadGroup("own"), true, lock)));
    System.out.println(Arrays.toString(runAttached(describe, null, null, false, lock)));
    synchronized (lock) {
      System.out.println("after detaching: " + attached[0].getState());
    }
    runAttached(() -> Integer.parseInt("x"), null, null, false, lock);
  }
}
