// stdin: first\nsecond\n
package io;

import static io.Sockets.startBlockedIn;
import static support.Check.*;

import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.Arrays;

/** Child processes, standard input, FIFOs and the calls on files that may wait. */
public class Processes {
  public static void main(String[] args) throws Exception {
    if (args.length != 0) {
      holdLock();
      return;
    }
    show("input", System.in.read(), new String(System.in.readAllBytes()).lines().toList());
    roundTrip();
    closeUnderReader();
    fifo();
    locks();
    watch();
  }

  static void roundTrip() throws Exception {
    byte[] sent = "0123456789abcdefg".repeat(20_000).getBytes();
    Process cat = new ProcessBuilder("cat").start();
    Thread writer = start("writer", () -> {
      try (OutputStream out = cat.getOutputStream()) {
        out.write(sent);
      }
    });
    show("round trip", Arrays.equals(sent, cat.getInputStream().readAllBytes()), cat.waitFor());
    writer.join();
    show("status", new ProcessBuilder("sh", "-c", "exit 3").start().onExit().get().exitValue());
  }

  static void closeUnderReader() throws Exception {
    Process cat = new ProcessBuilder("cat").start();
    Thread reader = startBlockedIn("readBytes", () -> {
      try {
        cat.getInputStream().read();
      } catch (IOException closedBeforeTheRead) {
        // Either way the reader must end.
      }
    });
    cat.destroyForcibly();
    reader.join();
    show("killed", cat.waitFor());
  }

  static void fifo() throws Exception {
    new ProcessBuilder("mkfifo", "fifo").start().waitFor();
    Thread reader = startBlockedIn("open0", () -> {
      try (InputStream in = new FileInputStream("fifo")) {
        show("fifo", in.read(), in.read(), in.read());
      }
    });
    Files.write(Path.of("fifo"), new byte[] {4, 2});
    reader.join();
  }

  /** Runs in a second process. */
  static void holdLock() throws Exception {
    try (FileChannel channel = openLockFile()) {
      channel.lock();
      System.out.println();
      System.in.read();
    }
  }

  static FileChannel openLockFile() throws IOException {
    return FileChannel.open(Path.of("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  static void locks() throws Exception {
    String java = System.getProperty("java.home") + "/bin/java";
    Process holder = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), "io.Processes", "hold").start();
    holder.getInputStream().read();
    try (FileChannel channel = openLockFile()) {
      show("contended", channel.tryLock());
      Thread waiter = startBlockedIn("lock0", () -> outcome("interrupted lock", () -> channel.lock()));
      waiter.interrupt();
      waiter.join();
    }
    try (FileChannel channel = openLockFile(); FileOutputStream stream = new FileOutputStream("synced")) {
      Thread waiter = startBlockedIn("lock0", () -> show("locked", channel.lock().isValid()));
      holder.getOutputStream().close();
      waiter.join();
      attempt("force", () -> channel.force(false));
      attempt("sync", () -> stream.getFD().sync());
    }
    attempt("sync when closed", () -> new FileDescriptor().sync());
  }

  static void watch() throws Exception {
    try (WatchService service = FileSystems.getDefault().newWatchService()) {
      Path.of(".").register(service, StandardWatchEventKinds.ENTRY_CREATE);
      Files.createFile(Path.of("new"));
      show("watched", service.take().pollEvents().get(0).context());
    }
  }
}
