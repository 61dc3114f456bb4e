import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import javax.tools.ToolProvider;

/**
 * Writes and compiles classes of random methods: {@code Generator FOLDER FIRST COUNT GRAMMAR...}.
 *
 * <p>The class {@code RandomN} follows from N and the grammars alone. Each method {@code mK} is static, and has a
 * method
 * {@code driveK} that calls it on what {@link Inputs} gives.
 */
public final class Generator {
  private final Random random;
  private final Expander expander;
  private final StringBuilder text = new StringBuilder();

  private Generator(Grammar grammar, long seed) {
    // Neighbouring seeds would start alike.
    random = new Random(seed * 0x9e3779b97f4a7c15L >>> 16);
    expander = new Expander(grammar, random);
  }

  public static void main(String[] args) throws IOException {
    Grammar grammar = new Grammar();
    for (int i = 3; i < args.length; i++) grammar.read(Path.of(args[i]));
    List<String> javac = new ArrayList<>(List.of("-proc:none", "-Xlint:none", "-nowarn", "-d", args[0]));
    int first = Integer.parseInt(args[1]);
    for (int seed = first; seed < first + Integer.parseInt(args[2]); seed++) {
      String source = new Generator(grammar, seed).writeClass("Random" + seed);
      javac.add(Files.writeString(Path.of(args[0], "Random" + seed + ".java"), source).toString());
    }
    System.exit(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)));
  }

  private String writeClass(String name) {
    text.append("class " + name + " {").append(expander.expand("members"));
    for (String kind : expander.expand("helperKinds").split(" ")) {
      String helper = expander.newName();
      text.append(expander.expand(kind).replace("HELPER", helper));
      expander.declare(helper, kind);
    }
    for (int i = 0; i < Inputs.METHODS_IN_CLASS; i++) writeMethod(i);
    return indent(text.append("}"));
  }

  /**
   * Declares a variable, given as its type, the rule for its value and its kinds, and perhaps adds it to the result.
   */
  private String declare(String[] variable, StringBuilder digest) {
    String name = expander.newName();
    for (int i = 2; i < variable.length; i++) expander.declare(name, variable[i]);
    if (random.nextInt(5) != 0) digest.append("sum = sum * 31 + digest(" + name + ");");
    return variable[0] + " " + name;
  }

  private void writeMethod(int index) {
    int mark = expander.openScope();
    StringBuilder digest = new StringBuilder();
    StringJoiner parameters = new StringJoiner(", ").add("int trips");
    StringJoiner arguments = new StringJoiner(", ").add("Inputs.trips()");
    for (int count = 2 + random.nextInt(random.nextInt(4) == 0 ? 14 : 5); count > 0; count--) {
      String[] parameter = expander.expand("parameter").split(" ");
      parameters.add(declare(parameter, digest));
      arguments.add(parameter[1]);
    }
    text.append("static long m" + index + "(" + parameters + ") { long sum = 0;");
    expander.declare("trips", "trips");
    expander.declare("sum", "sum");
    for (int count = 1 + random.nextInt(random.nextInt(6) == 0 ? 24 : 4); count > 0; count--) {
      String[] local = expander.expand("local").split(" ");
      String value = expander.expand(local[1]);
      text.append(declare(local, digest) + " = " + value + ";");
    }
    for (int count = 1 + random.nextInt(4); count > 0; count--) text.append(expander.expand("statement"));
    text.append(digest).append("return sum; }");
    expander.closeScope(mark);
    text.append("static void drive" + index + "() { while (Inputs.next()) { try { Inputs.note(m" + index + "("
        + arguments + ")); } catch (RuntimeException thrown) { Inputs.note(thrown); } } }");
  }

  /** A line for each statement, so that a failure can be read and cut down, and line numbers tell something. */
  private static String indent(CharSequence source) {
    StringBuilder lines = new StringBuilder();
    int braces = 0;
    int parentheses = 0;
    boolean startsLine = true;
    for (int i = 0; i < source.length(); i++) {
      char next = source.charAt(i);
      if (startsLine && next == ' ') continue;
      parentheses += next == '(' ? 1 : next == ')' ? -1 : 0;
      if (next == '}') braces--;
      if (startsLine) lines.append("  ".repeat(braces));
      if (next == '{') braces++;
      startsLine = parentheses == 0 && (next == ';' || next == '{' || next == '}');
      lines.append(next).append(startsLine ? "\n" : "");
    }
    return lines.toString();
  }
}
