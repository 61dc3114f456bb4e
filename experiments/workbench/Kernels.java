/** Small kernels to time as bytecode and as WebAssembly. `main` prints what time_kernels.js prints for the module. */
public class Kernels {
  public static long fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }

  static long gcd(long a, long b) {
    while (b != 0) {
      long rest = a % b;
      a = b;
      b = rest;
    }
    return a;
  }

  public static long lcms(int limit) {
    long sum = 0;
    for (long a = 1; a <= limit; a++) {
      for (long b = 1; b <= limit; b++) sum += a / gcd(a, b) * b;
    }
    return sum;
  }

  public static long sieve(int limit) {
    boolean[] isComposite = new boolean[limit + 1];
    int primes = 0;
    for (int i = 2; i <= limit; i++) {
      if (isComposite[i]) continue;
      primes++;
      for (int multiple = 2 * i; multiple <= limit; multiple += i) isComposite[multiple] = true;
    }
    return primes;
  }

  static double[][] matrix(int n, int step) {
    double[][] rows = new double[n][n];
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) rows[i][j] = (i * step + j) % 17;
    }
    return rows;
  }

  static long checksum(double[][] rows) {
    long sum = 0;
    for (double[] row : rows) {
      for (double value : row) sum = sum * 31 + (long) value;
    }
    return sum;
  }

  public static long product(int n) {
    double[][] a = matrix(n, 3), b = matrix(n, 5), c = new double[n][n];
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
        c[i][j] = sum;
      }
    }
    return checksum(c);
  }

  /** The order of loops that a compiler can turn into vector instructions. */
  public static long productByRows(int n) {
    double[][] a = matrix(n, 3), b = matrix(n, 5), c = new double[n][n];
    for (int i = 0; i < n; i++) {
      for (int k = 0; k < n; k++) {
        double[] from = b[k], to = c[i];
        double factor = a[i][k];
        for (int j = 0; j < n; j++) to[j] += factor * from[j];
      }
    }
    return checksum(c);
  }

  /** Takes names and arguments in turn. */
  public static void main(String[] args) throws ReflectiveOperationException {
    for (int i = 0; i < args.length; i += 2) {
      var kernel = Kernels.class.getMethod(args[i], int.class);
      Object result = null;
      long best = Long.MAX_VALUE;
      for (int round = 0; round < 25; round++) {
        long start = System.nanoTime();
        result = kernel.invoke(null, Integer.parseInt(args[i + 1]));
        best = Math.min(best, System.nanoTime() - start);
      }
      System.out.printf("%s %s %.3f ms%n", args[i], result, best / 1e6);
    }
  }
}
