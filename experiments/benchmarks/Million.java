import java.util.concurrent.CountDownLatch;

/** Starts the given number of threads, parks them all, wakes them and joins them, and times each step. */
public class Million {
  public static void main(String[] args) throws InterruptedException {
    Thread[] threads = new Thread[args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000];
    CountDownLatch parked = new CountDownLatch(threads.length);
    CountDownLatch release = new CountDownLatch(1);
    Runnable body = () -> {
      parked.countDown();
      try {
        release.await();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    };
    long start = System.nanoTime();
    for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(body)).start();
    parked.await();
    long allParked = System.nanoTime();
    release.countDown();
    for (Thread thread : threads) thread.join();
    long end = System.nanoTime();
    System.out.println("started and parked in " + (allParked - start) / 1_000_000 + " ms, woken and ended in "
        + (end - allParked) / 1_000_000 + " ms");
  }
}
