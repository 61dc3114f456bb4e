package support;

import java.io.ByteArrayOutputStream;
import java.util.List;

/** A buffer for the big-endian items of a class file. */
final class Bytes extends ByteArrayOutputStream {
  Bytes u1(int value) {
    write(value);
    return this;
  }

  Bytes u2(int value) {
    return u1(value >> 8).u1(value);
  }

  Bytes u4(int value) {
    return u2(value >> 16).u2(value);
  }

  Bytes raw(byte[] bytes) {
    writeBytes(bytes);
    return this;
  }

  /** A two-byte count and then the items. */
  Bytes table(List<Bytes> items) {
    u2(items.size());
    for (Bytes item : items) raw(item.toByteArray());
    return this;
  }
}
