// options: -Xmx32m
package memory;

import static support.Check.show;

import java.nio.ByteBuffer;

/** Direct memory has the heap's limit. At it, the library collects and waits for cleaners to free dead buffers. */
public class DirectBuffers {
  public static void main(String[] args) {
    ByteBuffer kept = ByteBuffer.allocateDirect(1 << 20).putLong(0, 42);
    int allocated = 0;
    for (int i = 0; i < 80; i++) allocated += ByteBuffer.allocateDirect(1 << 20).capacity();
    show("allocated", allocated, kept.getLong(0));
  }
}
