package bytecode;

import static support.Check.show;

/** Dispatch at sites that see one class and then many, default methods, bridges, and arguments of mixed widths. */
public class Calls {
  interface Named {
    default String name() { return secret() + "Named"; }
    private String secret() { return "private "; }
    static String helper() { return "static"; }
  }

  interface Left extends Named {
    @Override default String name() { return "Left>" + Named.super.name(); }
  }

  interface Right extends Named {}

  abstract static class Base implements Right {
    final String duringConstruction = describe();

    String describe() { return "base"; }
    Object covariant() { return 0; }
    private String notOverridden() { return "base's own"; }
  }

  static class Plain extends Base {}

  static class Diamond extends Base implements Left {
    String late = "set";

    @Override String describe() { return "late is " + late; }
    @Override String covariant() { return "narrowed"; }
    String notOverridden() { return "diamond's own"; }
  }

  static class Leaf extends Diamond {
    @Override public String name() { return "Leaf>" + super.name(); }
  }

  static class Provider {
    public String name() { return "a class beats a default"; }
  }

  static class Inheritor extends Provider implements Left {}

  synchronized double mixed(byte b, long j, Object o, float f, double d, char c, int[] a, short s, long k, boolean z) {
    System.gc();
    show("arguments", b, j, o, f, d, c, a, s, k, z);
    return d + j;
  }

  public static void main(String[] args) {
    Named[] receivers = {new Plain(), new Plain(), new Diamond(), new Leaf(), new Inheritor(), new Left() {},
        new Right() {}, new Plain(), new Leaf()};
    for (Named receiver : receivers) {
      show("interface", receiver.name(), receiver.equals(receivers[0]));
      if (receiver instanceof Base base) {
        show("virtual", base.name(), base.describe(), base.duringConstruction, base.covariant(), base.notOverridden());
      }
    }
    show("static", Named.helper());
    show("result", new StringBuilder("pending"),
        new Calls().mixed((byte) -1, 1L << 40, new StringBuilder("o"), 1.5f, 0.25, 'c', new int[2], (short) -2, -3,
            true));
    Object array = new int[0];
    show("Object's methods on an array", array.equals(array), array.hashCode() == System.identityHashCode(array));
  }
}
