import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints a line for each test: a marker, its name and the lines of its failure, with tabs between. */
final class Verdicts {
  private static final int TRACE_LINES = 12;

  /** Tests may replace System.out. */
  private final PrintStream out = System.out;
  private final Map<String, Integer> uses = new HashMap<>();

  /** {@code failure} is null for a pass. */
  synchronized void print(String name, Throwable failure) {
    StringWriter trace = new StringWriter();
    if (failure != null) failure.printStackTrace(new PrintWriter(trace));
    int use = uses.merge(name, 1, Integer::sum);
    out.println("\n@verdict\t" + name.replace('\t', ' ').replace('\n', ' ') + (use > 1 ? " " + use : "") + "\t"
        + trace.toString().lines().limit(TRACE_LINES).map(String::strip).collect(Collectors.joining("\t")));
  }
}
