// release: 8
package language;

import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** Version 52 class files, whose lambdas reach their private bodies through invokespecial handles. */
public class ReleaseEight {
  interface Greeter {
    String name();

    default Supplier<String> greeting() {
      return () -> salute() + name();
    }

    static String salute() {
      return "hello ";
    }
  }

  private int base = 40;

  private int add(int amount) {
    return base + amount;
  }

  class Inner {
    IntSupplier reader() {
      return () -> add(base++);
    }
  }

  public static void main(String[] args) {
    Greeter greeter = () -> "eight";
    System.out.println(greeter.greeting().get());
    ReleaseEight outer = new ReleaseEight();
    IntUnaryOperator adder = outer::add;
    System.out.println(adder.applyAsInt(2) + " " + outer.new Inner().reader().getAsInt());
  }
}
