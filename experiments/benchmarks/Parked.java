import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** Parks the given number of threads, then prints the process's status, which holds its resident size. */
public class Parked {
  public static void main(String[] args) throws IOException {
    Thread[] threads = new Thread[Integer.parseInt(args[0])];
    Runnable parkForever = () -> {
      while (true) LockSupport.park();
    };
    for (int i = 0; i < threads.length; i++) {
      threads[i] = new Thread(parkForever);
      threads[i].setDaemon(true);
      threads[i].start();
    }
    for (Thread thread : threads) {
      while (thread.getState() != Thread.State.WAITING) Thread.yield();
    }
    System.out.print(Files.readString(Path.of("/proc/self/status")));
  }
}
