// status: 44
package lifecycle;

import static support.Check.attempt;
import static support.Check.show;
import static support.Check.start;
import static support.Check.thread;

import java.util.concurrent.Exchanger;

/** System.exit from any thread runs the hooks together, skips finally blocks, and keeps the status's low byte. */
public class Exit {
  public static void main(String[] args) throws Exception {
    Runtime runtime = Runtime.getRuntime();
    Exchanger<String> betweenHooks = new Exchanger<>();
    Thread removed = new Thread(() -> System.out.println("removed hook"));
    runtime.addShutdownHook(removed);
    runtime.addShutdownHook(thread("giver", 0, () -> betweenHooks.exchange("hooks run together")));
    runtime.addShutdownHook(thread("taker", 0, () -> {
      System.out.println(betweenHooks.exchange(null));
      System.gc();
      attempt("a hook added too late", () -> runtime.addShutdownHook(new Thread()));
    }));
    show("removed", runtime.removeShutdownHook(removed));
    start("exiter", () -> {
      try {
        System.exit(300);
      } finally {
        System.out.println("finally");
      }
    }).join();
    System.out.println("main went on");
  }
}
