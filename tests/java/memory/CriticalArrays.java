package memory;

import static support.Check.inParallel;
import static support.Check.show;

import java.util.Arrays;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Native code holds arrays in critical sections while other threads collect, and write beside its output. */
public class CriticalArrays {
  static byte[] text(int length) {
    byte[] text = new byte[length];
    Random random = new Random(length);
    for (int i = 0; i < length; i++) text[i] = (byte) ('a' + random.nextInt(4));
    return text;
  }

  /** Compresses `text` to `shared` at `start`, and expands it from there to just behind, in the same array. */
  static boolean roundTrip(byte[] text, byte[] shared, int start) throws DataFormatException {
    Deflater deflater = new Deflater(1);
    deflater.setInput(text);
    deflater.finish();
    int packed = deflater.deflate(shared, start, text.length);
    deflater.end();
    Inflater inflater = new Inflater();
    inflater.setInput(shared, start, packed);
    int end = start + packed + inflater.inflate(shared, start + packed, text.length);
    inflater.end();
    boolean intact = Arrays.equals(shared, start + packed, end, text, 0, text.length);
    Arrays.fill(shared, start, end, (byte) 0);
    return intact;
  }

  public static void main(String[] args) throws Exception {
    for (int length : new int[] {1001, 20_001}) {
      byte[] text = text(length);
      byte[] shared = new byte[3 * 2 * length];
      int[] intact = new int[3];
      inParallel(intact.length, index -> {
        for (int round = 0; round < 20; round++) {
          if (roundTrip(text, shared, index * 2 * length)) intact[index]++;
          if (index == 0 && round % 4 == 0) System.gc();
        }
      });
      show("intact", length, Arrays.toString(intact));
    }
  }
}
