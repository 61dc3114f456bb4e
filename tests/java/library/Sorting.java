// options: -Djava.util.concurrent.ForkJoinPool.common.parallelism=3
package library;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import support.Check;

/** Sorts of primitives, which Heddle replaces, on inputs of each shape that a quicksort treats differently. */
public class Sorting {
  static final Random RANDOM = new Random(1);
  static final double[] ODD_REALS = {-0.0, 0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};

  /** The digests depend on the order of the two elements at each end, which are left out. */
  static void sortEachType(String shape, IntUnaryOperator element) {
    int digest = 0;
    for (int size : new int[] {4, 5, 6, 16, 17, 18, 67, 68, 500}) {
      int[] ints = new int[size];
      long[] longs = new long[size];
      float[] floats = new float[size];
      double[] doubles = new double[size];
      for (int i = 0; i < size; i++) {
        ints[i] = element.applyAsInt(i);
        longs[i] = ints[i] * 0x100000001L;
        floats[i] = (float) (doubles[i] = ints[i] % 7 == 0 ? ODD_REALS[i % ODD_REALS.length] : ints[i] / 3.0);
      }
      Arrays.sort(ints, 2, size - 2);
      Arrays.sort(longs, 2, size - 2);
      Arrays.sort(floats, 2, size - 2);
      Arrays.sort(doubles, 2, size - 2);
      digest = digest * 31 + Arrays.deepHashCode(new Object[] {ints, longs, floats, doubles});
    }
    Check.show(shape, digest);
  }

  /** Puts the least elements where each step looks for its pivot, so that the sort must give up on pivots. */
  static int[] againstMedianOfThree(int size) {
    int[] values = new int[size];
    int[] origins = new int[size];
    Arrays.setAll(values, i -> size + RANDOM.nextInt(size));
    Arrays.setAll(origins, i -> i);
    for (int low = 0; low < size - 12; low += 2) {
      int quarter = (size - low) / 4;
      values[origins[low + quarter]] = low;
      values[origins[low + 2 * quarter]] = low + 1;
      swap(origins, low, low + 2 * quarter);
      for (int next = low + 1, boundary = next; next < size; next++) {
        swap(origins, next, boundary);
        if (values[origins[boundary]] <= low) boundary++;
      }
      swap(origins, low, low + 1);
    }
    return values;
  }

  static void swap(int[] values, int a, int b) {
    int kept = values[a];
    values[a] = values[b];
    values[b] = kept;
  }

  public static void main(String[] args) {
    sortEachType("random", i -> RANDOM.nextInt());
    sortEachType("few values", i -> RANDOM.nextInt(3) - 1);
    sortEachType("equal", i -> 5);
    sortEachType("rising", i -> i);
    sortEachType("falling", i -> -i);
    sortEachType("teeth", i -> i % 9);

    int[] adverse = againstMedianOfThree(63);
    Arrays.sort(adverse);
    Check.show("adverse", Arrays.hashCode(adverse));
    int[] large = RANDOM.ints(30_000, 0, 9000).toArray();
    Arrays.parallelSort(large);
    Check.show("parallel", Arrays.hashCode(large));
  }
}
