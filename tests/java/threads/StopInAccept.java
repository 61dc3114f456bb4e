// until: 17
package threads;

import static support.Check.*;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

@SuppressWarnings({"deprecation", "removal"})
public class StopInAccept {
  public static void main(String[] arguments) throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Thread thread = start("accepting", () -> outcome("accepting", () -> {
        while (true) server.accept().close();
      }));
      await(() -> thread.getStackTrace().length > 0 && thread.getStackTrace()[0].getClassName().endsWith(".Net"));
      thread.stop();
      new Socket(server.getInetAddress(), server.getLocalPort()).close();
      thread.join();
    }
  }
}
