import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Weighted rules for program text. A rule starts with its name and perhaps a family. Each alternative starts with a
 * weight, and goes on over the lines that are indented further. A later file may add alternatives to a rule. Deep in
 * its own family a rule takes its first alternative, which must therefore come to an end. In an alternative:
 *
 * <pre>
 * #rule     an expansion of the rule; #name is a new identifier
 * #$kind    an identifier of that kind; the alternative is passed over if none is in scope
 * #a=...    either of those, which #a then repeats
 * #a:kind   puts #a in scope until the alternative ends
 * #?kind    allows the alternative only with such an identifier in scope, and #!kind only without
 * </pre>
 */
final class Grammar {
  /** Literal text, then a directive in three parts, of which any may be empty. */
  record Piece(String text, String binding, String sign, String word) {}

  record Alternative(int weight, List<Piece> pieces) {}

  record Rule(String family, List<Alternative> alternatives) {}

  private static final Pattern DIRECTIVE = Pattern.compile("#(?:([a-z])(?:=|(?=:)))?([$:?!]?)(\\w+)");

  private final Map<String, Rule> rules = new HashMap<>();

  void read(Path file) throws IOException {
    Rule rule = null;
    String text = Files.readString(file).replaceAll("(?m)^ *//.*\n", "").replaceAll("\n {6,}", " ");
    for (String line : text.lines().filter(line -> !line.isBlank()).toList()) {
      String[] parts = line.trim().split(" +", 2);
      String rest = parts.length > 1 ? parts[1] : "";
      if (line.startsWith(" ")) {
        rule.alternatives().add(new Alternative(Integer.parseInt(parts[0]), split(rest)));
      } else {
        rule = rules.computeIfAbsent(parts[0], name -> new Rule(rest, new ArrayList<>()));
      }
    }
  }

  Rule rule(String name) {
    if (!rules.containsKey(name)) throw new IllegalArgumentException("the grammar has no rule " + name);
    return rules.get(name);
  }

  static List<Piece> split(String text) {
    List<Piece> pieces = new ArrayList<>();
    int done = 0;
    for (Matcher found = DIRECTIVE.matcher(text); found.find(); done = found.end()) {
      String binding = found.group(1) != null ? found.group(1) : "";
      pieces.add(new Piece(text.substring(done, found.start()), binding, found.group(2), found.group(3)));
    }
    pieces.add(new Piece(text.substring(done), "", "", ""));
    return pieces;
  }
}
