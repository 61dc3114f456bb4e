// since: 25
package management;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import support.Check;

/** The library's own thread dump, which has virtual threads and their locks. */
public class ThreadDumps {
  static class Held {}

  static class Awaited {
    boolean done;
  }

  static Thread start(Thread.Builder builder, String name, Thread.State state, Check.Action body) {
    Thread thread = builder.name(name).start(() -> {
      try {
        body.run();
      } catch (Throwable thrown) {
        throw new AssertionError(thrown);
      }
    });
    Check.awaitState(thread, state);
    return thread;
  }

  public static void main(String[] args) throws Exception {
    Held held = new Held();
    Awaited awaited = new Awaited();
    CountDownLatch latch = new CountDownLatch(1);
    Thread[] threads = {
      start(Thread.ofVirtual(), "holder", Thread.State.WAITING, () -> {
        synchronized (held) {
          latch.await();
        }
      }),
      start(Thread.ofPlatform(), "blocked", Thread.State.BLOCKED, () -> {
        synchronized (held) {}
      }),
      start(Thread.ofPlatform(), "waiter", Thread.State.WAITING, () -> {
        synchronized (awaited) {
          while (!awaited.done) awaited.wait();
        }
      }),
    };
    Path file = Path.of("dump.txt").toAbsolutePath();
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
    String[] entries = Files.readString(file).split("\n\n");
    for (Thread thread : threads) {
      for (String entry : entries) {
        if (!entry.startsWith("#" + thread.threadId() + " ")) continue;
        System.out.println(entry.lines().findFirst().orElseThrow().replaceAll("^\\S+ | \\S+$", ""));
        entry.lines().filter(line -> line.contains(" - ") || line.contains("lambda$main"))
            .filter(line -> !line.contains("- locked") || line.contains("Held"))
            .forEach(line -> System.out.println(line.replaceAll("@\\w+", "")));
      }
    }
    latch.countDown();
    synchronized (awaited) {
      awaited.done = true;
      awaited.notify();
    }
    Check.joinAll(threads);
  }
}
