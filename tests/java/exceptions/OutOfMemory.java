// options: -Xmx24m
// stress: 4m
package exceptions;

import static support.Check.attempt;
import static support.Check.show;
import static support.Check.start;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** OutOfMemoryError can be caught again and again, and the heap is whole afterwards. */
public class OutOfMemory {
  record Link(Link next, long[] payload) {}

  static Link chain;

  static String exhaust(int payloadLength) {
    try {
      while (true) chain = new Link(chain, new long[payloadLength]);
    } catch (OutOfMemoryError e) {
      chain = null;
      return e.toString();
    }
  }

  public static void main(String[] args) throws Exception {
    StringBuilder survivor = new StringBuilder("survivor");
    show("limit", Runtime.getRuntime().maxMemory() <= 24 << 20);
    attempt("one huge array", () -> new long[100_000_000]);
    attempt("size overflows 32 bits", () -> new long[0x20000001]);
    attempt("longest array", () -> new byte[Integer.MAX_VALUE]);
    attempt("many dimensions", () -> new int[1000][100_000]);
    attempt("inside the library", () -> "x".repeat(50_000_000));
    for (int round = 0; round < 6; round++) show("large pieces", exhaust(50_000));
    synchronized (survivor) {
      show("small pieces", exhaust(60), Thread.holdsLock(survivor));
    }
    start("other", () -> show("another thread", exhaust(5000))).join();

    List<SoftReference<byte[]>> cache = new ArrayList<>();
    for (int i = 0; i < 100; i++) cache.add(new SoftReference<>(new byte[500_000]));
    exhaust(5000);
    show("soft references go first", cache.stream().allMatch(reference -> reference.get() == null));
    show("afterwards", survivor, new byte[4_000_000].length);
  }
}
