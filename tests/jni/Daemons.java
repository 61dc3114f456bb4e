import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.CountDownLatch;

/** Ends while daemon threads compute, collect, call native code and wait for input. */
public class Daemons {
  static volatile Object garbage;

  static void select() {
    try (Selector selector = Selector.open()) {
      selector.select(1);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  public static void main(String[] args) throws Exception {
    System.loadLibrary("threads");
    Runnable[] bodies = {() -> garbage = new byte[1000], System::gc, Threads::getLocal, Threads::block, Daemons::select};
    CountDownLatch started = new CountDownLatch(bodies.length);
    for (Runnable body : bodies) {
      Thread thread = new Thread(() -> {
        for (started.countDown(); ; ) body.run();
      });
      thread.setDaemon(true);
      thread.start();
    }
    started.await();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
  }
}
