// since: 21
package threads;

import static support.Check.*;

import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreads {
  public static void main(String[] arguments) throws Exception {
    identity();
    waiting();
    crowd();
    sockets();
  }

  static void identity() throws Exception {
    ThreadLocal<String> local = ThreadLocal.withInitial(() -> "fresh");
    local.set("main's");
    Thread thread = Thread.ofVirtual().name("named").unstarted(() -> {
      Thread self = Thread.currentThread();
      show("self", self.isVirtual(), self.isDaemon(), self.getName(), self.getPriority(), self.getState());
      show("group", self.getThreadGroup().getName(), local.get());
      throw new IllegalStateException("uncaught");
    });
    thread.setUncaughtExceptionHandler((who, thrown) -> show("handler", who.getName(), thrown));
    show("before", thread.getState(), thread.isAlive());
    thread.start();
    thread.join();
    show("after", thread.getState(), thread.isAlive(), thread.getThreadGroup());
    outcome("restart", () -> thread.start());
    show("main", Thread.currentThread().isVirtual(), Thread.currentThread().threadId() > 0);
  }

  static void waiting() throws Exception {
    Thread parked = Thread.startVirtualThread(() -> {
      while (!Thread.interrupted()) LockSupport.park();
      outcome("sleep", () -> Thread.sleep(Duration.ofDays(1)));
    });
    awaitState(parked, Thread.State.WAITING);
    show("listed", Thread.getAllStackTraces().containsKey(parked));
    show("bean", ManagementFactory.getThreadMXBean().getThreadInfo(parked.threadId()));
    show("has frames", parked.getStackTrace().length > 0);
    parked.interrupt();
    awaitState(parked, Thread.State.TIMED_WAITING);
    show("joined", parked.join(Duration.ofMillis(1)));
    parked.interrupt();
    parked.join();
  }

  static void crowd() {
    int count = 500;
    CountDownLatch started = new CountDownLatch(count);
    LongAdder sum = new LongAdder();
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < count; i++) {
        int index = i;
        executor.submit(() -> {
          started.countDown();
          started.await();
          Thread.yield();
          sum.add(index);
          return null;
        });
      }
    }
    show("sum", sum);
  }

  static void sockets() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<Integer> received = executor.submit(() -> {
        try (Socket socket = server.accept()) {
          int first = socket.getInputStream().read();
          Thread.currentThread().interrupt();
          outcome("interrupted read", () -> socket.getInputStream().read());
          return first;
        }
      });
      try (Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
        client.getOutputStream().write(42);
        show("received", received.get());
      }
    }
  }
}
