package io;

import static support.Check.*;

import java.io.InputStream;
import java.net.*;
import java.util.Arrays;
import java.util.Random;

/** Stream and datagram sockets: transfers, timeouts and closing under a blocked thread. */
public class Sockets {
  static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  public static void main(String[] args) throws Exception {
    try (ServerSocket server = new ServerSocket(0, 100, LOOPBACK)) {
      echo(server);
      largeTransfer(server);
      timeouts(server);
      closing(server);
    }
    datagrams();
    show("localhost", (Object) InetAddress.getAllByName("localhost"));
    show("reverse", InetAddress.getByAddress(LOOPBACK.getAddress()).getCanonicalHostName());
  }

  static Socket connect(ServerSocket server) throws Exception {
    return new Socket(LOOPBACK, server.getLocalPort());
  }

  /** Returns once the new thread is inside a method whose name matches, which it cannot leave by itself. */
  static Thread startBlockedIn(String method, Action body) {
    Thread thread = start("blocked", body);
    await(() -> Arrays.stream(thread.getStackTrace()).anyMatch(frame -> frame.getMethodName().matches(method)));
    return thread;
  }

  static void echo(ServerSocket server) throws Exception {
    int[] sums = new int[20];
    inParallel(2 * sums.length, index -> {
      try (Socket socket = index < sums.length ? connect(server) : server.accept()) {
        socket.setTcpNoDelay(true);
        InputStream in = socket.getInputStream();
        if (index >= sums.length) in.transferTo(socket.getOutputStream());
        for (int i = 0; index < sums.length && i < 20; i++) {
          socket.getOutputStream().write(index + i);
          sums[index] += in.read();
        }
      }
    });
    show("echo", sums);
  }

  static void largeTransfer(ServerSocket server) throws Exception {
    byte[] sent = new byte[1 << 20];
    byte[] pattern = new byte[4099];
    new Random(1).nextBytes(pattern);
    for (int at = 0; at < sent.length; at += pattern.length) {
      System.arraycopy(pattern, 0, sent, at, Math.min(pattern.length, sent.length - at));
    }
    try (Socket client = connect(server); Socket peer = server.accept()) {
      client.setSendBufferSize(32 << 10);
      Thread writer = start("writer", () -> client.getOutputStream().write(sent));
      byte[] received = new byte[sent.length];
      peer.getInputStream().readNBytes(received, 0, received.length);
      writer.join();
      show("large transfer", Arrays.equals(sent, received));
    }
  }

  static void timeouts(ServerSocket server) throws Exception {
    server.setSoTimeout(5);
    attempt("accept", () -> server.accept());
    server.setSoTimeout(0);
    try (Socket client = new Socket()) {
      client.connect(server.getLocalSocketAddress(), 60_000);
      try (Socket peer = server.accept()) {
        client.setSoTimeout(5);
        attempt("read", () -> client.getInputStream().read());
        client.setSoTimeout(0);
        peer.getOutputStream().write(7);
        attempt("read after a timeout", () -> client.getInputStream().read());
        peer.setSoLinger(true, 0);
      }
      attempt("reset", () -> client.getInputStream().read());
    }
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(LOOPBACK, 0));
      attempt("refused", () -> new Socket(LOOPBACK, deaf.getLocalPort()));
    }
  }

  static void closing(ServerSocket server) throws Exception {
    try (Socket client = connect(server); Socket peer = server.accept()) {
      Thread reader = startBlockedIn("implRead", () -> outcome("closed read", () -> client.getInputStream().read()));
      client.close();
      reader.join();
    }
    try (Socket client = connect(server); Socket peer = server.accept()) {
      Thread writer = startBlockedIn("implWrite", () -> outcome("closed write", (Action) () -> {
        for (byte[] bytes = new byte[64 << 10]; ; ) client.getOutputStream().write(bytes);
      }));
      client.close();
      writer.join();
    }
    Thread acceptor = startBlockedIn("accept", () -> outcome("closed accept", () -> server.accept()));
    server.close();
    acceptor.join();
  }

  static void datagrams() throws Exception {
    try (DatagramSocket receiver = new DatagramSocket(0, LOOPBACK);
        DatagramSocket sender = new DatagramSocket(0, LOOPBACK)) {
      DatagramPacket packet = new DatagramPacket(new byte[16], 16);
      Thread thread = startBlockedIn("receive", () -> receiver.receive(packet));
      sender.send(new DatagramPacket(new byte[] {1, 2, 3}, 3, receiver.getLocalSocketAddress()));
      thread.join();
      show("datagram", packet.getLength(), packet.getPort() == sender.getLocalPort());
      receiver.setSoTimeout(5);
      attempt("receive", () -> receiver.receive(packet));
      receiver.setSoTimeout(0);
      thread = startBlockedIn("receive", () -> outcome("closed receive", () -> receiver.receive(packet)));
      receiver.close();
      thread.join();
    }
  }
}
