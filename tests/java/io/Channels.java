package io;

import static io.Sockets.startBlockedIn;
import static support.Check.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.Future;

/** Channels in both modes, selectors, interruption and asynchronous close. */
public class Channels {
  static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  static final int LARGE = 1 << 20;

  public static void main(String[] args) throws Exception {
    try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT)) {
      exerciseSockets("tcp", server);
      selectors(server);
    }
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      exerciseSockets("local", server.bind(UnixDomainSocketAddress.of("socket"), 1));
      fullBacklog(server);
    }
    Pipe pipe = Pipe.open();
    exercise("pipe", pipe.sink(), pipe.source());
    asynchronous();
  }

  static void exerciseSockets(String kind, ServerSocketChannel server) throws Exception {
    try (SocketChannel client = SocketChannel.open(server.getLocalAddress()); SocketChannel peer = server.accept()) {
      client.setOption(StandardSocketOptions.SO_SNDBUF, 32 << 10);
      exercise(kind, client, peer);
    }
  }

  static long drain(ScatteringByteChannel source, long bytes) throws Exception {
    ByteBuffer[] buffers = {ByteBuffer.allocateDirect(100), ByteBuffer.allocateDirect(30_000)};
    long total = 0;
    for (; total < bytes; buffers[0].clear(), buffers[1].clear()) total += source.read(buffers);
    return total;
  }

  static <Sink extends SelectableChannel & GatheringByteChannel, Source extends SelectableChannel & ScatteringByteChannel>
      void exercise(String kind, Sink sink, Source source) throws Exception {
    Path file = Files.write(Path.of("file"), new byte[LARGE / 4]);
    long[] counts = new long[3];
    Thread writer = start("writer", () -> {
      counts[0] = sink.write(ByteBuffer.allocateDirect(LARGE));
      counts[1] = sink.write(new ByteBuffer[] {ByteBuffer.allocateDirect(3), ByteBuffer.allocateDirect(LARGE - 3)});
      try (FileChannel channel = FileChannel.open(file)) {
        while (counts[2] < LARGE / 4) counts[2] += channel.transferTo(counts[2], LARGE, sink);
      }
    });
    long received = drain(source, 2 * LARGE + LARGE / 4);
    writer.join();
    show(kind + " blocking writes are whole", counts, received);

    source.configureBlocking(false);
    show(kind + " empty", source.read(ByteBuffer.allocate(1)));
    source.configureBlocking(true);
    sink.configureBlocking(false);
    long accepted = 0;
    for (int count; (count = sink.write(ByteBuffer.allocateDirect(100_000))) != 0; ) accepted += count;
    show(kind + " full", drain(source, accepted) == accepted);

    Thread reader = startBlockedIn("read", () -> outcome(kind + " interrupted", () -> source.read(ByteBuffer.allocate(1))));
    reader.interrupt();
    reader.join();
    show(kind + " open", source.isOpen());
  }

  static void fullBacklog(ServerSocketChannel server) throws Exception {
    Thread clients = start("clients", () -> {
      for (int i = 0; i < 8; i++) SocketChannel.open(server.getLocalAddress()).close();
    });
    for (int i = 0; i < 8; i++) server.accept().close();
    clients.join();
    Thread acceptor = startBlockedIn("implAccept|park", () -> outcome("closed accept", () -> server.accept()));
    server.close();
    acceptor.join();
  }

  static void selectors(ServerSocketChannel server) throws Exception {
    try (Selector selector = Selector.open(); SocketChannel client = SocketChannel.open()) {
      server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      show("nothing ready", selector.selectNow(), selector.select(5), server.accept());
      Thread thread = startBlockedIn("doSelect", () -> show("woken", selector.select()));
      selector.wakeup();
      thread.join();
      thread = startBlockedIn("doSelect", () -> show("interrupted", selector.select(), Thread.interrupted()));
      thread.interrupt();
      thread.join();
      thread = startBlockedIn("doSelect", () -> show("ready", selector.select()));
      client.configureBlocking(false);
      client.connect(server.getLocalAddress());
      thread.join();
      client.configureBlocking(true);
      show("connected", client.finishConnect());
    }
  }

  static void asynchronous() throws Exception {
    try (AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
        AsynchronousSocketChannel client = AsynchronousSocketChannel.open()) {
      Future<AsynchronousSocketChannel> accepted = server.accept();
      client.connect(server.getLocalAddress()).get();
      Future<Integer> read = accepted.get().read(ByteBuffer.allocate(8));
      show("asynchronous", client.write(ByteBuffer.allocate(5)).get(), read.get());
    }
  }
}
