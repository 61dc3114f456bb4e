// since: 21
package threads;

import static support.Check.*;

public class ScopedValues {
  static final ScopedValue<String> USER = ScopedValue.newInstance();
  static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

  public static void main(String[] arguments) throws Exception {
    outcome("unbound", () -> USER.get());
    ScopedValue.where(USER, "outer").run(() -> {
      ScopedValue.where(USER, "inner").where(DEPTH, 1).run(() -> {
        churn(600);
        show("nested", USER.get(), DEPTH.get());
      });
      show("restored", USER.get(), DEPTH.isBound());
      outcome("thrown", () -> ScopedValue.where(USER, "failing").run(() -> {
        throw new IllegalStateException();
      }));
      show("after a throw", USER.get());
      outcome("overflow", () -> descend(0));
      show("after an overflow", USER.get(), DEPTH.isBound());
      outcome("child", () -> Thread.startVirtualThread(() -> show("inherited", USER.isBound())).join());
    });
    show("left", USER.isBound());

    inParallel(4, index -> ScopedValue.where(DEPTH, index).run(() -> {
      for (int i = 0; i < 100; i++) {
        Thread.yield();
        if (DEPTH.get() != index) throw new AssertionError("another thread's binding");
      }
    }));
  }

  static void descend(int depth) {
    ScopedValue.where(DEPTH, depth).run(() -> descend(DEPTH.get() + 1));
  }
}
