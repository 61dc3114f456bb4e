package threads;

import static support.Check.inParallel;
import static support.Check.joinAll;
import static support.Check.show;
import static support.Check.start;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import support.Check;
import support.Loader;

/** Threads that never block or yield starve nobody and delay no collection, whatever shape their loop has. */
public class Preemption {
  public static volatile boolean stop;
  static volatile int baton;

  static int recurseWithoutLoops(int depth) {
    return stop || depth == 0 ? 1 : recurseWithoutLoops(depth - 1) + recurseWithoutLoops(depth - 1);
  }

  static void handOffForever(SynchronousQueue<Object> queue, boolean giving) throws InterruptedException {
    if (giving) {
      while (!stop) queue.put("more");
      queue.put("last");
    } else {
      while (queue.take() != "last") continue;
    }
  }

  public static void main(String[] args) throws Exception {
    Loader loops = new Loader("""
        class public Loops, version 49
        method public static conditional ()V, again:, getstatic threads/Preemption.stop:Z, ifeq again, return
        method public static far ()V
          again:, getstatic threads/Preemption.stop:Z, ifne done, goto_w again, done:, return
        """);
    SynchronousQueue<Object> queue = new SynchronousQueue<>();
    Check.Action[] hogs = {
        () -> {
          while (!stop) continue;
        },
        () -> recurseWithoutLoops(60),
        () -> loops.call("Loops.conditional"),
        () -> loops.call("Loops.far"),
        // A pair that keep waking each other could hold a worker between them.
        () -> handOffForever(queue, true),
        () -> handOffForever(queue, false),
    };
    CountDownLatch running = new CountDownLatch(hogs.length);
    Thread[] threads = new Thread[hogs.length];
    for (int i = 0; i < hogs.length; i++) {
      Check.Action hog = hogs[i];
      threads[i] = start("hog", () -> {
        running.countDown();
        hog.run();
      });
    }
    running.await();
    Thread.sleep(5);
    System.out.println("a timer fired");
    System.gc();
    System.out.println("a collection ran");
    stop = true;
    joinAll(threads);

    inParallel(3, index -> {
      for (int mine = index; mine < 9; mine += 3) {
        while (baton != mine) Thread.onSpinWait();
        baton = mine + 1;
      }
    });
    show("passed by spinning", baton);
  }
}
