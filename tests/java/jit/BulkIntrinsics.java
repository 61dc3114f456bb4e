package jit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import support.Check;
import support.Hot;

/**
 * The vectorised stand-ins for loops over arrays and strings: at lengths around a vector's, with a difference at each
 * end, on arguments that throw, and past the length at which they decline.
 */
public class BulkIntrinsics {
  static final long[] LENGTHS = {0, 1, 7, 8, 9, 31, 32, 33, 64, 97};
  static final long[] PLACES = {0, 1, 7, 8, 30, 31, 32, 63, 96};
  static final long[] LONG_LENGTHS = {16_384, 16_385};
  static final long[] ODD_PLACES = {-1, 16_383, 16_384, Integer.MAX_VALUE};
  static final byte[] TEXT = new byte[16_385];

  static class Animal {
    final String name = "Dolly";
    volatile long age = -6;
  }

  static class Sheep extends Animal implements Cloneable {
    boolean isShorn = true;
    double fleece;

    Sheep copy() throws CloneNotSupportedException {
      return (Sheep) super.clone();
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(new Object[] {name, age, isShorn, fleece});
    }
  }

  static class Lamb extends Sheep {
    char tag = 'x';

    @Override
    public int hashCode() {
      return super.hashCode() + tag;
    }
  }

  interface Operation {
    long apply(int length, int place) throws Exception;
  }

  static void sweep(String label, Operation operation) {
    Hot.Function function = (length, place) -> operation.apply((int) length, (int) place);
    Hot.sweep(label, LENGTHS, PLACES, function);
    Check.show(label, Hot.digest(LONG_LENGTHS, ODD_PLACES, function), Hot.digest(LENGTHS, ODD_PLACES, function));
  }

  /** Letters, but for a byte over 127 at `place` if that is within it. */
  static byte[] bytes(int length, int place) {
    byte[] bytes = Arrays.copyOf(TEXT, length);
    if (place >= 0 && place < length) bytes[place] = (byte) 0xe9;
    return bytes;
  }

  static String text(int length, int place) {
    return new String(bytes(length, place), ISO_8859_1);
  }

  /** Where a range from `place` starts. Most fit, since an exception costs many calls. */
  static int from(int length, int place) {
    return place >= 0 && place < 100 ? Math.min(place, length) : place;
  }

  public static void main(String[] args) {
    for (int i = 0; i < TEXT.length; i++) TEXT[i] = (byte) ('a' + i % 23);

    sweep("arraycopy", (length, place) -> {
      byte[] bytes = bytes(length, 0);
      int from = from(length, place);
      System.arraycopy(bytes, 0, bytes, from, length - from);
      System.arraycopy(bytes, from / 2, bytes, 0, length - from);
      return Arrays.hashCode(bytes);
    });
    sweep("arraycopy with one known type", (length, place) -> {
      Object other = place == 16_383 ? new boolean[length] : place < 0 ? "text" : new byte[length];
      System.arraycopy(bytes(length, place), 0, other, 0, length);
      byte[] back = new byte[length];
      System.arraycopy(other, length / 2, back, 0, length / 2);
      return Arrays.hashCode(back);
    });
    sweep("short copies that overlap", (length, place) -> {
      byte[] bytes = bytes(length, 1);
      System.arraycopy(bytes, from(length, place) / 2, bytes, 1, 5);
      System.arraycopy(bytes, 2, bytes, 0, 3);
      return Arrays.hashCode(bytes) + Arrays.hashCode(new String[] {"a", "b" + length}.clone());
    });
    sweep(
        "equal short strings", (length, place) -> text(length % 18, -1).equals(text(length % 18, place % 17)) ? 1 : 0);
    sweep("search", (length, place) -> {
      String text = text(length, place);
      return text.indexOf("a\u00e9c") + 101 * text.indexOf("\u00e9") + 10_007 * text.indexOf("gh\u00e9j")
          + 1_000_003L * text.indexOf(text.substring(length - length / 3), 1);
    });
    sweep("few rows", (length, place) -> {
      int[][] rows = new int[3][place % 40];
      rows[1][length % 3] = 7;
      return Arrays.deepHashCode(rows) + Arrays.deepHashCode(new String[2][length % 3][])
          + new long[0][place % 5].length;
    });
    sweep("clone of an instance", (length, place) -> {
      Sheep sheep = length == 33 ? new Lamb() : new Sheep();
      sheep.fleece = place;
      Sheep copy = sheep.copy();
      sheep.fleece++;
      return copy.hashCode() + (copy == sheep ? 1 : 0) + (copy.name == sheep.name ? 2 : 0);
    });
    sweep("wide chars", (length, place) -> {
      String wide = text(length, place).concat("\u20ac");
      char[] chars = new char[length + 1];
      wide.getChars(from(length, place), length + 1, chars, 0);
      return Arrays.hashCode(chars) + 31 * wide.indexOf(0xe9) + 961 * wide.indexOf(0x20ac, place) + wide.indexOf(-1);
    });
    sweep("arraycopy of references", (length, place) -> {
      Object[] source = {"a", "b", place == 1 && length == 1 ? (Object) 5 : "c"};
      Object[] target = length % 2 == 0 ? new Object[3] : new String[3];
      System.arraycopy(place < 0 ? null : place == 16_383 ? TEXT : source, place & 1, target, 0, 2);
      return Arrays.hashCode(target);
    });
    sweep("arraycopy and clone of known types", (length, place) -> {
      long[] longs = new long[length + 1];
      boolean[] truths = {true, false};
      int from = from(length, place);
      longs[0] = place;
      long before = longs[from];
      System.arraycopy(longs, 0, longs, from, length + 1 - from);
      System.arraycopy(truths, 0, truths, 1, 1);
      Object[] names = length % 2 == 0 ? new Object[] {"a", 5} : new String[] {"b"};
      return before + longs.clone()[from] * 3 + (truths[1] ? 7 : 0) + names.clone().getClass().getName().length()
          + Arrays.hashCode(names.clone()) + TEXT.clone()[length & 63];
    });
    sweep("mismatch",
        (length, place)
            -> Arrays.mismatch(bytes(length, place), bytes(length, -1)) * 1000L
            + Arrays.compare(bytes(length, place), TEXT));
    sweep("mismatch of wide elements", (length, place) -> {
      long[] longs = new long[length];
      char[] chars = new char[length];
      if (place < length) longs[place] = (long) (chars[place] = 0x100) << 48;
      return Arrays.mismatch(longs, new long[length]) * 100_000L + Arrays.mismatch(chars, new char[length + 1]);
    });
    sweep("equals and compareTo",
        (length, place)
            -> (text(length, place).equals(text(length, -1)) ? 1 : 0) + text(length, place).compareTo(text(33, -1)) * 2L
            + text(length, -1).compareTo(text(length, place)) * 100_000L);
    sweep("indexOf", (length, place) -> {
      String text = text(length, place);
      return ((text.indexOf(0xe9) * 31L + text.indexOf('b', place)) * 31 + text.indexOf(0x1e9)) * 31
          + text.indexOf("h\u00e9") * 7 + text.indexOf("ab", place) * 3 + text.indexOf("", place);
    });
    sweep("inflate and compress", (length, place) -> {
      char[] chars = new char[length + 1];
      int from = from(length, place);
      text(length, place).getChars(from, length, chars, 1);
      long narrow = new String(chars).hashCode() + text(length, place).concat("\u20ac").hashCode();
      chars[from] = '\u0100';
      return narrow * 31 + new String(chars).hashCode() + Arrays.hashCode(chars);
    });
    sweep("negatives",
        (length, place)
            -> new String(bytes(length, place), UTF_8).length() * 100_000L
            + text(length, place).getBytes(UTF_8).length);
    sweep("fill", (length, place) -> {
      int from = from(length, place);
      byte[] bytes = new byte[length];
      char[] chars = new char[length];
      int[] ints = place == 16_384 ? null : new int[length];
      long[] longs = new long[length + 1];
      Arrays.fill(bytes, (byte) -2);
      Arrays.fill(chars, '\ufffe');
      Arrays.fill(ints, -3);
      Arrays.fill(longs, Long.MIN_VALUE + 1);
      Arrays.fill(bytes, from, length, (byte) place);
      Arrays.fill(chars, 0, from, 'x');
      Arrays.fill(ints, from / 2, from, place);
      Arrays.fill(longs, from, length, 1L << 40);
      return Arrays.hashCode(bytes) + 3L * Arrays.hashCode(chars) + 5L * Arrays.hashCode(ints) + longs[from / 2]
          + longs[from] + longs[length];
    });
    sweep("fill of the other types", (length, place) -> {
      short[] shorts = new short[length + 1];
      float[] floats = new float[length + 1];
      double[] doubles = new double[length + 1];
      Arrays.fill(shorts, (short) -place);
      Arrays.fill(floats, -0f);
      Arrays.fill(doubles, place + 0.5);
      return shorts[length] + Float.floatToIntBits(floats[length]) + Double.doubleToLongBits(doubles[length / 2])
          + Arrays.hashCode((int[]) null);
    });
  }
}
