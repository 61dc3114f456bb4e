// options: -Xms4m -Xmx256m
// stress: 4m
package memory;

import static support.Check.churn;
import static support.Check.inParallel;
import static support.Check.show;

import java.util.Arrays;
import java.util.Random;

/** Long chains, cycles and large arrays survive collection while the heap grows and threads rewire them. */
public class Graphs {
  static class Node {
    final long id;
    Node left;
    Node right;

    Node(long id, Node left) {
      this.id = id;
      this.left = left;
    }
  }

  static long rewire(int seed) {
    Random random = new Random(seed);
    Node[] roots = new Node[100];
    for (int i = 0; i < roots.length; i++) roots[i] = new Node(i, null);
    for (int step = 0; step < 10_000; step++) {
      Node fresh = new Node(step, roots[random.nextInt(100)]);
      fresh.left.right = fresh;
      roots[random.nextInt(100)] = fresh;
      if (step % 4 == 0) churn(1);
    }
    long digest = 0;
    for (Node root : roots) {
      for (Node node = root; node.left != null; node = node.left) digest = digest * 31 + node.id + node.left.right.id;
    }
    return digest;
  }

  public static void main(String[] args) throws Exception {
    long[] digests = new long[4];
    inParallel(digests.length, index -> digests[index] = rewire(index));
    show("rewired", digests);

    Node chain = null; // Too long for a collector that recurses.
    for (int i = 0; i < 200_000; i++) chain = new Node(i, chain);
    long[][] large = new long[6][];
    for (int i = 0; i < large.length; i++) {
      large[i] = new long[500_000];
      large[i][499_999 - i] = i;
    }
    System.gc();
    long sum = 0;
    for (Node node = chain; node != null; node = node.left) sum += node.id;
    show("grown", sum, large[5][499_994], Runtime.getRuntime().totalMemory() > 24_000_000);

    int dirty = 0;
    for (int round = 0; round < 3; round++) {
      Arrays.fill(large, null);
      System.gc();
      byte[] fresh = new byte[100_000];
      if (!Arrays.equals(fresh, new byte[fresh.length]) || fresh[round] != 0) dirty++;
      Arrays.fill(fresh, (byte) -1);
    }
    show("reused memory that was not zero", dirty);
  }
}
