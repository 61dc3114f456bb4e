package linking;

import static support.Check.*;

import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** In a hidden class's descriptors, its old name means the ordinary class of that name. */
public class HiddenNames {
  static class Passer {
    static void take(Passer passer) {}

    void pass() {
      take(this);
    }
  }

  static class Maker {
    static Object make() {
      return new Maker();
    }
  }

  static MethodHandles.Lookup hide(String name) throws Exception {
    try (InputStream in = HiddenNames.class.getResourceAsStream("HiddenNames$" + name + ".class")) {
      return MethodHandles.lookup().defineHiddenClass(in.readAllBytes(), true);
    }
  }

  public static void main(String[] arguments) throws Throwable {
    outcome("taken for its namesake", () -> hide("Passer"));
    MethodHandles.Lookup maker = hide("Maker");
    Object made = maker.findStatic(maker.lookupClass(), "make", MethodType.methodType(Object.class)).invoke();
    show("named by a constant", made.getClass() == maker.lookupClass());
  }
}
