import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** Programs whose time goes on allocating and collecting. Prints each one's mean time, and its result. */
public class Allocation {
  record Node(Node left, Node right) {
    static Node grow(int depth) {
      return depth == 0 ? new Node(null, null) : new Node(grow(depth - 1), grow(depth - 1));
    }

    int count() {
      return left == null ? 1 : 1 + left.count() + right.count();
    }
  }

  static final int WARM_UP_ROUNDS = 4;
  static final int ROUNDS = 10;
  static Object[] window = new Object[64];

  /** Nearly everything dies at once. */
  static long garbage() {
    for (int i = 0; i < 20_000_000; i++) window[i & 63] = new int[2 + (i & 7)];
    return ((int[]) window[5]).length;
  }

  /** Trees of many sizes come and go beside one that stays. */
  static long trees() {
    Node kept = Node.grow(19);
    long sum = 0;
    for (int depth = 6; depth <= 18; depth += 4) {
      for (int i = 0; i < 1 << (21 - depth); i++) sum += Node.grow(depth).count();
    }
    return sum + kept.count();
  }

  /** An old table whose entries are replaced at random, so that cards are dirty everywhere and much is promoted. */
  static long cache() {
    Map<Integer, long[]> cache = new HashMap<>();
    long seed = 1;
    for (int i = 0; i < 2_000_000; i++) {
      seed = seed * 6364136223846793005L + 1442695040888963407L;
      cache.put((int) (seed >>> 46), new long[8]);
    }
    return cache.size();
  }

  /** A structure that only grows. */
  static long growth() {
    List<String> all = new ArrayList<>();
    for (int i = 0; i < 3_000_000; i++) all.add(Integer.toString(i));
    return all.get(all.size() - 1).length();
  }

  /** Short-lived arrays that are too large to copy. */
  static long buffers() {
    for (int i = 0; i < 20_000; i++) window[i & 7] = new byte[40_000 + i % 16 * 10_000];
    return ((byte[]) window[5]).length;
  }

  public static void main(String[] args) {
    Map<String, LongSupplier> programs = Map.of("garbage", Allocation::garbage, "trees", Allocation::trees, "cache",
        Allocation::cache, "growth", Allocation::growth, "buffers", Allocation::buffers);
    for (String name : args) {
      LongSupplier program = programs.get(name);
      for (int round = 0; round < WARM_UP_ROUNDS; round++) program.getAsLong();
      long result = 0;
      long start = System.nanoTime();
      for (int round = 0; round < ROUNDS; round++) result = program.getAsLong();
      System.out.println(name + " " + (System.nanoTime() - start) / ROUNDS / 1_000_000 + " ms, result " + result);
    }
  }
}
