// status: 1
// compare: stderr
package lifecycle;

import static support.Check.start;

/** Uncaught exceptions are printed as by java. One in main sets the status, but other threads and hooks still run. */
public class Uncaught {
  static void fail(String message) {
    throw new IllegalStateException(message, new ArithmeticException("the cause"));
  }

  public static void main(String[] args) throws Exception {
    Thread other = new Thread(() -> fail("in another thread"), "other");
    other.start();
    other.join();
    Thread badlyHandled = new Thread(() -> fail("never printed"), "badly handled");
    badlyHandled.setUncaughtExceptionHandler((thread, thrown) -> fail("in the handler"));
    badlyHandled.start();
    badlyHandled.join();

    Thread main = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> fail("in a hook"), "hook"));
    start("survivor", () -> {
      main.join();
      System.err.println("main has ended");
    });
    fail("in main");
  }
}
