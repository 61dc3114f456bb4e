import java.util.Arrays;

/** Arrays, and enough garbage for many collections while others are held in every kind of place. */
public class Heap {
  static long[][] kept = new long[7][];

  public static int element(int[] array, int index) { return array[index]++ + array[0]; }

  public static int[][] transpose(int[][] rows) {
    int[][] columns = new int[rows[0].length][rows.length];
    for (int i = 0; i < rows.length; i++) for (int j = 0; j < columns.length; j++) columns[j][i] = rows[i][j];
    return columns;
  }

  public static double narrow(boolean[] z, byte[] b, char[] c, short[] s, float[] f, int value) {
    z[0] ^= value > 2;
    b[0] += value;
    c[0] -= value;
    s[0] *= value;
    return (z[0] ? b[0] + c[0] + s[0] : b[0]) + (f == null ? 0 : f.length);
  }

  public static char[][][] cube(int trips) { return new char[trips % 3][trips % 4 - 1][2]; }

  public static long[] library(long[] values, int trips) {
    long[] copy = Arrays.copyOf(values.clone(), trips);
    Arrays.fill(values, 3);
    System.arraycopy(copy, 0, copy, 1, trips / 2);
    return copy;
  }

  static int[] filled(int length, int value) {
    int[] array = new int[length];
    for (int i = 0; i < length; i += 1000) array[i] += value;
    return array;
  }

  static long descend(int depth, int[] outer) {
    int[] own = filled(5000 + depth * 700, depth);
    return depth <= 0 ? 0 : descend(depth - 1, own) * 31 + own[4000] + outer[0];
  }

  public static long churn(int trips) {
    long sum = 0;
    int[] previous = filled(1, 1);
    for (int i = 0; i < trips; i++) {
      int[] next = filled(30_000 + i, previous[0] + i);
      byte[][] grid = new byte[40][3000];
      grid[i][i] = (byte) i;
      kept[i % 7] = new long[] {sum, kept[(i + 1) % 7] == null ? 1 : kept[(i + 1) % 7][0]};
      sum += descend(i % 5, next) + previous[0] + grid[i][i] + grid[39].length + kept[i % 7][1];
      previous = next;
    }
    return sum;
  }
}
