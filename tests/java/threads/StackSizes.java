// stress: 2m
package threads;

import static support.Check.joinAll;
import static support.Check.outcome;
import static support.Check.show;
import static support.Check.thread;

import java.util.concurrent.CyclicBarrier;
import support.Check;

/** A thread gets the stack that it asks for, and deep stacks survive suspension and collection. */
public class StackSizes {
  static long descend(int depth, Check.Action atTheBottom) throws Throwable {
    if (depth == 0) {
      atTheBottom.run();
      return 0;
    }
    int[] local = {depth};
    return descend(depth - 1, atTheBottom) + local[0];
  }

  public static void main(String[] args) throws Throwable {
    show("default", descend(5000, System::gc));
    long[][] sizesAndDepths = {{1, 100}, {256 << 10, 1000}, {8 << 20, 40_000}, {256 << 20, 200_000}};
    CyclicBarrier allAtTheBottom = new CyclicBarrier(sizesAndDepths.length, System::gc);
    long[] sums = new long[sizesAndDepths.length];
    Thread[] threads = new Thread[sums.length];
    for (int i = 0; i < threads.length; i++) {
      int index = i;
      threads[i] = thread("deep", sizesAndDepths[i][0],
          () -> sums[index] = descend((int) sizesAndDepths[index][1], allAtTheBottom::await));
      threads[i].start();
    }
    joinAll(threads);
    show("sums", sums);
    Thread small = thread("small", 256 << 10, () -> outcome("too deep", () -> descend(200_000, () -> {})));
    small.start();
    small.join();
  }
}
