// stress: 8m
package io;

import static support.Check.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.concurrent.CountDownLatch;

/** More threads wait for input than Heddle has stacks, and than a process may usually open descriptors. */
public class Crowd {
  public static void main(String[] args) throws Exception {
    DatagramChannel[] ring = new DatagramChannel[1100];
    for (int i = 0; i < ring.length; i++) {
      ring[i] = DatagramChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }
    CountDownLatch started = new CountDownLatch(ring.length - 1);
    for (int i = 1; i < ring.length; i++) {
      DatagramChannel own = ring[i];
      DatagramChannel next = ring[(i + 1) % ring.length];
      start("relay", () -> {
        started.countDown();
        send(own, receive(own) + 1, next);
      });
    }
    started.await();
    System.gc();
    send(ring[0], 1, ring[1]);
    show("hops", receive(ring[0]));
  }

  static int receive(DatagramChannel channel) throws Exception {
    ByteBuffer buffer = ByteBuffer.allocate(4);
    channel.receive(buffer);
    return buffer.getInt(0);
  }

  static void send(DatagramChannel from, int value, DatagramChannel to) throws Exception {
    from.send(ByteBuffer.allocate(4).putInt(0, value), to.getLocalAddress());
  }
}
