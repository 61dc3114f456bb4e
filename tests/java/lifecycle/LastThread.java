package lifecycle;

import static support.Check.churn;
import static support.Check.show;
import static support.Check.start;
import static support.Check.thread;

import java.util.concurrent.Semaphore;
import support.Check;

/** The VM outlives main, ends with the last thread that is not a daemon, and then runs the hooks. */
public class LastThread {
  static void daemon(Check.Action body) {
    Thread thread = thread("daemon", 0, body);
    thread.setDaemon(true);
    thread.start();
  }

  public static void main(String[] args) {
    Thread main = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    daemon(() -> Thread.sleep(Long.MAX_VALUE));
    daemon(() -> new Semaphore(0).acquire());
    start("heir", () -> {
      main.join();
      show("main", main.getState(), main.isAlive());
      Thread heir = Thread.currentThread();
      start("last", () -> {
        heir.join();
        daemon(() -> {
          while (true) churn(1);
        });
        daemon(() -> {
          while (true) continue;
        });
        System.out.println("last thread");
      });
    });
    System.out.println("main returns");
  }
}
