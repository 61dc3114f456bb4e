import java.util.stream.IntStream;

/** Counts primes on several threads, with a test for primality that its host supplies. */
public class Primes {
  static native boolean isPrime(int number);

  static String count(int limit) {
    return IntStream.range(0, limit).parallel().filter(Primes::isPrime).count() + " primes below " + limit;
  }
}
