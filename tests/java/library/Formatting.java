package library;

import static support.Check.attempt;
import static support.Check.show;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;

/** String.format, regular expressions, big numbers and time. */
public class Formatting {
  public static void main(String[] args) {
    System.out.println(String.format("%5d|%-5d|%05d|%+d|%,d|%x|%o", 1, 2, -3, 4, 1234567890123L, -1, 8));
    System.out.printf("%.3f|%10.2e|%g|%a|%s|%f%n", Math.PI, 12345.678, 1e-5, 0.5, 1.0f / 3, Double.NaN);
    System.out.printf("%2$s %1$S %3$c %4$b %5$8.3s %%%n", "one", List.of(2), 0x1F9F5, null, "truncated");
    attempt("mismatch", () -> String.format("%d", "text"));
    show("parsing", Double.parseDouble("2.2250738585072011e-308"), Long.parseUnsignedLong("ffffffffffffffff", 16));
    show("regex", Pattern.compile("(?<key>\\w+)=(\\d+)").matcher("a=1, bc=23").replaceAll("$2:${key}"));
    show("big", BigInteger.TWO.pow(521).subtract(BigInteger.ONE).modPow(BigInteger.TEN, BigInteger.TEN.pow(40)),
        BigDecimal.ONE.divide(new BigDecimal(7), MathContext.DECIMAL128));
    show("time", Instant.ofEpochSecond(1_000_000_000), LocalDate.of(2024, 2, 29).plusYears(1),
        Duration.ofMillis(90061));
  }
}
