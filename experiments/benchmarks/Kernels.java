import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Single-threaded kernels, each leaning on a different part of an interpreter. */
public class Kernels {
  static long sieve() {
    boolean[] composite = new boolean[2_000_000];
    long primes = 0;
    for (int n = 2; n < composite.length; n++) {
      if (composite[n]) continue;
      primes++;
      for (int multiple = 2 * n; multiple < composite.length; multiple += n) composite[multiple] = true;
    }
    return primes;
  }

  static long mandelbrot() {
    long steps = 0;
    for (double imaginary = -1; imaginary < 1; imaginary += 0.01) {
      for (double real = -2; real < 0.5; real += 0.01) {
        double x = 0;
        double y = 0;
        for (int i = 0; i < 100 && x * x + y * y < 4; i++, steps++) {
          double nextX = x * x - y * y + real;
          y = 2 * x * y + imaginary;
          x = nextX;
        }
      }
    }
    return steps;
  }

  static int takeuchi(int x, int y, int z) {
    return y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
  }

  interface Term {
    long at(long x);
  }

  record Variable() implements Term {
    public long at(long x) { return x; }
  }

  record Sum(Term left, Term right) implements Term {
    public long at(long x) { return left.at(x) + right.at(x); }
  }

  record Product(Term left, Term right) implements Term {
    public long at(long x) { return left.at(x) * right.at(x) + 1; }
  }

  static Term grow(int depth) {
    if (depth == 0) return new Variable();
    return depth % 3 == 0 ? new Product(grow(depth - 1), grow(depth - 1)) : new Sum(grow(depth - 1), grow(depth - 1));
  }

  static long dispatch() {
    Term term = grow(10);
    long sum = 0;
    for (int x = 0; x < 800; x++) sum += term.at(x);
    return sum;
  }

  static long allocation() {
    long sum = 0;
    for (int i = 0; i < 20; i++) sum += grow(14).at(i);
    return sum;
  }

  static long collections() {
    Map<Integer, Integer> counts = new HashMap<>();
    for (int i = 0; i < 100_000; i++) counts.merge(i * 7919 % 10_007, i, Integer::sum);
    List<Integer> values = new ArrayList<>(counts.values());
    values.sort(null);
    return values.hashCode();
  }

  static long strings() {
    long digest = 0;
    for (int i = 0; i < 20_000; i++) {
      String text = new StringBuilder("warp-").append(i).append("-weft").toString();
      digest += text.toUpperCase(Locale.ROOT).hashCode() + text.indexOf("weft");
    }
    return digest;
  }

  static void failAt(int depth) {
    if (depth == 0) throw new IllegalStateException();
    failAt(depth - 1);
  }

  static long exceptions() {
    long caught = 0;
    for (int i = 0; i < 30_000; i++) {
      try {
        failAt(i % 8);
      } catch (IllegalStateException e) {
        caught++;
      }
    }
    return caught;
  }

  static long locking() {
    AtomicLong counter = new AtomicLong();
    for (int i = 0; i < 500_000; i++) {
      synchronized (counter) {
        counter.incrementAndGet();
      }
    }
    return counter.get();
  }

  static long streams() {
    return IntStream.range(0, 200_000).boxed().filter(n -> n % 3 != 0).mapToLong(n -> (long) n * n).sum();
  }

  public static void main(String[] args) throws Exception {
    Stopwatch.report("arrays", Kernels::sieve);
    Stopwatch.report("floating-point", Kernels::mandelbrot);
    Stopwatch.report("static-calls", () -> (long) takeuchi(24, 16, 8));
    Stopwatch.report("interface-calls", Kernels::dispatch);
    Stopwatch.report("allocation", Kernels::allocation);
    Stopwatch.report("collections", Kernels::collections);
    Stopwatch.report("strings", Kernels::strings);
    Stopwatch.report("exceptions", Kernels::exceptions);
    Stopwatch.report("locking", Kernels::locking);
    Stopwatch.report("streams", Kernels::streams);
  }
}
