// options: -Xmx32m -XX:+ExitOnOutOfMemoryError -XX:+DisableExplicitGC
// status: 3
// stress: 8m
package lifecycle;

import static support.Check.show;

import java.lang.ref.WeakReference;

/** One flag makes System.gc do nothing, and the other ends the program at its first OutOfMemoryError. */
public class MemoryFlags {
  public static void main(String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    // A collection for another reason might clear one of these, but not all.
    boolean survived = false;
    for (int i = 0; i < 3; i++) {
      WeakReference<Object> weak = new WeakReference<>(new Object());
      System.gc();
      survived |= weak.get() != null;
    }
    show("survived", survived);
    try {
      show("allocated", new byte[64 << 20].length);
    } catch (OutOfMemoryError e) {
      show("caught", e);
    }
  }
}
