// status: 5
package lifecycle;

import static support.Check.churn;
import static support.Check.start;

/** Runtime.halt ends the VM at once, with no hooks, while other threads run. */
public class Halt {
  public static void main(String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    start("busy", () -> {
      while (true) churn(1);
    });
    System.out.println("halting");
    Runtime.getRuntime().halt(5);
  }
}
