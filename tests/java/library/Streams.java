package library;

import static support.Check.attempt;
import static support.Check.show;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Sequential and parallel streams over the common collections. */
public class Streams {
  static final String TEXT = "the heddle lifts the warp and the shuttle carries the weft across the loom";

  public static void main(String[] args) {
    List<String> words = List.of(TEXT.split(" "));
    show("grouped", words.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting())));
    show("sorted", words.stream().distinct().sorted(Comparator.comparing(String::length).reversed()).limit(4).toList());
    show("flattened", words.stream().flatMapToInt(String::chars).filter(c -> c > 's').sum());
    show("lazy", Stream.iterate(BigInteger.ONE, n -> n.shiftLeft(7)).dropWhile(n -> n.bitLength() < 99).findFirst());
    show("parallel", LongStream.range(0, 20_000).parallel().map(n -> n * n).sum(),
        words.parallelStream().map(String::toUpperCase).collect(Collectors.joining("-")));
    int[] numbers = new Random(1).ints(2000, 0, 1000).toArray();
    Arrays.sort(numbers);
    show("seeded", Arrays.hashCode(numbers), Arrays.mismatch(numbers, Arrays.copyOf(numbers, 1999)));
    Stream<String> used = words.stream();
    show("count", used.count());
    attempt("reused", () -> used.count());
  }
}
