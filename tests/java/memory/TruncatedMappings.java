package memory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static support.Check.outcome;
import static support.Check.show;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Using a mapped file beyond its end is an InternalError, which may come a little later, and not a crash. */
public class TruncatedMappings {
  static final int SIZE = 1 << 16;
  static final byte[] BYTES = new byte[SIZE];
  static double sum;

  static final List<Consumer<ByteBuffer>> ACCESSES = List.of(
      buffer -> sum += BYTES[buffer.get(9000) & 0xff],
      buffer -> sum += buffer.getChar(9000),
      buffer -> sum += buffer.getLong(9000),
      buffer -> sum += buffer.getDouble(9000),
      buffer -> buffer.put(9000, (byte) 1),
      buffer -> buffer.putShort(9000, (short) 0x1234),
      buffer -> buffer.putInt(9000, 0x12345678),
      buffer -> buffer.putDouble(9000, sum),
      buffer -> buffer.get(0, BYTES, 0, 13),
      buffer -> buffer.get(0, BYTES, 0, 300),
      buffer -> buffer.put(0, BYTES, 0, 9000));

  public static void main(String[] args) throws Exception {
    try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
      ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
      for (Consumer<ByteBuffer> access : ACCESSES) {
        for (int i = 0; i < 3000; i++) access.accept(buffer);
        file.truncate(0);
        outcome("truncated", (support.Check.Action) () -> {
          access.accept(buffer);
          for (int i = 0; i < 1000; i++) Thread.sleep(0);
        });
        file.write(ByteBuffer.wrap(new byte[] {42}), SIZE - 1);
        show("grown again", buffer.get(SIZE - 1));
      }
    }
  }
}
