// since: 21
// options: --add-opens java.base/jdk.internal.vm=ALL-UNNAMED
package threads;

import static java.util.concurrent.TimeUnit.DAYS;
import static support.Check.*;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Thread dumps find threads through their containers, and Heddle replaces the root one's set. */
public class RootContainer {
  static final CountDownLatch release = new CountDownLatch(1);

  public static void main(String[] arguments) throws Exception {
    Thread.ofVirtual().name("my ended").start(() -> {}).join();
    Thread.ofVirtual().name("my unstarted").unstarted(() -> {});
    Thread.ofVirtual().name("my virtual").start(new FutureTask<>(() -> release.await(1, DAYS)));
    Thread.ofPlatform().name("my platform").start(new FutureTask<>(() -> release.await(1, DAYS)));
    try (ExecutorService owner = Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("my owned").factory())) {
      owner.submit(() -> release.await(1, DAYS));
      try {
        showRoot();
      } finally {
        release.countDown();
      }
    }
  }

  static void showRoot() throws Exception {
    Object root = Class.forName("jdk.internal.vm.ThreadContainers").getMethod("root").invoke(null);
    Class<?> container = Class.forName("jdk.internal.vm.ThreadContainer");
    Stream<?> threads = (Stream<?>) container.getMethod("threads").invoke(root);
    List<String> names = threads.map(thread -> ((Thread) thread).getName()).sorted().toList();
    show("members", names.stream().filter(name -> name.startsWith("my ") || name.equals("main")).toList());
    show("counted", (long) container.getMethod("threadCount").invoke(root) >= 3);
  }
}
