package exceptions;

import static support.Check.outcome;

/** Each instruction that can meet null throws, and only after its operands are evaluated. */
public class NullPointers {
  int narrow;
  volatile long wide;
  Object reference;

  private void own() {}
  final void fixed() {}
  void virtual(long first, int second) {}

  static int operand() {
    System.out.println("operand evaluated");
    return -1;
  }

  static void use(NullPointers object, Runnable face, int[] ints, Object[] objects) {
    outcome("getfield", () -> object.narrow + object.wide);
    outcome("getfield of a reference", () -> object.reference);
    outcome("putfield", () -> object.wide = operand());
    outcome("putfield of a reference", () -> object.reference = null);
    outcome("private call", () -> object.own());
    outcome("final call", () -> object.fixed());
    outcome("virtual call", () -> object.virtual(1, operand()));
    outcome("getClass", () -> object.getClass());
    outcome("interface call", () -> face.run());
    outcome("length", () -> ints.length);
    outcome("load", () -> ints[operand()]);
    outcome("store", () -> objects[0] = operand());
    outcome("clone", () -> ints.clone().length);
    outcome("lock", () -> {
      synchronized (object) {
        return "locked";
      }
    });
  }

  public static void main(String[] args) {
    // Null meets unlinked instructions first, and linked ones with warm caches last.
    use(null, null, null, null);
    use(new NullPointers(), () -> {}, new int[1], new Object[1]);
    use(null, null, null, null);
    outcome("throw", () -> {
      throw null;
    });
    outcome("holdsLock", () -> Thread.holdsLock(null));
  }
}
