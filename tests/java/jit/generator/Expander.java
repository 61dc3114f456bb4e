import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Expands a grammar's rules at random, and keeps track of the identifiers in scope. */
final class Expander {
  private static final int MOST_NESTING = 3;

  private record Identifier(String name, String kind) {}

  private final Grammar grammar;
  private final Random random;
  private final List<Identifier> scope = new ArrayList<>();
  private final Map<String, Integer> nesting = new HashMap<>();
  private int names;

  Expander(Grammar grammar, Random random) {
    this.grammar = grammar;
    this.random = random;
  }

  String newName() {
    return "v" + names++;
  }

  void declare(String name, String kind) {
    scope.add(new Identifier(name, kind));
  }

  /** Returns what {@link #closeScope} needs to forget all that is declared from now on. */
  int openScope() {
    return scope.size();
  }

  void closeScope(int mark) {
    scope.subList(mark, scope.size()).clear();
  }

  String expand(String name) {
    if (name.equals("name")) return newName();
    Grammar.Rule rule = grammar.rule(name);
    int depth = nesting.merge(rule.family(), 1, Integer::sum);
    boolean mustEnd = !rule.family().isEmpty() && depth > 1 + random.nextInt(MOST_NESTING);
    String text = expand(mustEnd ? rule.alternatives().get(0) : choose(rule));
    nesting.merge(rule.family(), -1, Integer::sum);
    return text;
  }

  private Grammar.Alternative choose(Grammar.Rule rule) {
    int total = 0;
    for (Grammar.Alternative alternative : rule.alternatives()) total += alternative.weight();
    if (total == 0) return rule.alternatives().get(0);
    while (true) {
      int ticket = random.nextInt(total);
      for (Grammar.Alternative alternative : rule.alternatives()) {
        if ((ticket -= alternative.weight()) >= 0) continue;
        if (isAllowed(alternative)) return alternative;
        break;
      }
    }
  }

  private boolean isAllowed(Grammar.Alternative alternative) {
    for (Grammar.Piece piece : alternative.pieces()) {
      boolean needs = piece.sign().equals("$") || piece.sign().equals("?");
      if ((needs || piece.sign().equals("!")) && inScope(piece.word()).isEmpty() == needs) return false;
    }
    return true;
  }

  private List<String> inScope(String kind) {
    List<String> found = new ArrayList<>();
    for (Identifier identifier : scope) {
      if (identifier.kind().equals(kind)) found.add(identifier.name());
    }
    return found;
  }

  /** The latest is favoured, so that what a statement declares gets used. */
  private String pick(List<String> identifiers) {
    return identifiers.get(random.nextInt(3) == 0 ? identifiers.size() - 1 : random.nextInt(identifiers.size()));
  }

  private String expand(Grammar.Alternative alternative) {
    int mark = openScope();
    Map<String, String> bound = new HashMap<>();
    StringBuilder text = new StringBuilder();
    for (Grammar.Piece piece : alternative.pieces()) {
      text.append(piece.text());
      String word = piece.word();
      if (piece.sign().equals(":")) {
        declare(bound.get(piece.binding()), word);
      } else if (piece.sign().equals("$") || (piece.sign().isEmpty() && !word.isEmpty())) {
        String value = !piece.sign().isEmpty() ? pick(inScope(word))
            : word.length() == 1               ? bound.get(word)
                                               : expand(word);
        bound.put(piece.binding(), value);
        text.append(value);
      }
    }
    closeScope(mark);
    return text.toString();
  }
}
