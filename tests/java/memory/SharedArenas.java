// since: 21
package memory;

import static support.Check.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicInteger;

/** Closes arenas under threads that use them. Memory this large is unmapped when freed, so a late access crashes. */
public class SharedArenas {
  public static void main(String[] arguments) throws Exception {
    for (int round = 0; round < 3; round++) {
      Arena arena = Arena.ofShared();
      MemorySegment segment = arena.allocate(33 << 20);
      AtomicInteger passes = new AtomicInteger();
      Thread user = start("user", () -> outcome("user", () -> {
        while (segment.get(ValueLayout.JAVA_BYTE, 0) >= 0) {
          passes.incrementAndGet();
          segment.fill((byte) 1);
          Thread.yield();
        }
      }));
      await(() -> passes.get() > 0);
      await(() -> tryToClose(arena));
      user.join();
      show("alive", segment.scope().isAlive());
      outcome("second close", () -> arena.close());
    }
  }

  /** HotSpot 21 refuses while an access is in progress. */
  static boolean tryToClose(Arena arena) {
    try {
      arena.close();
      return true;
    } catch (IllegalStateException inUse) {
      return false;
    }
  }
}
