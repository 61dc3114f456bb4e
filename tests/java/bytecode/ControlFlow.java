package bytecode;

import static support.Check.attempt;
import static support.Check.show;

import java.io.FileNotFoundException;
import java.io.IOException;

/** Switches at the ends of the int range, and the paths through handlers and finally blocks. */
public class ControlFlow {
  static final StringBuilder path = new StringBuilder();

  static int dense(int key) {
    int result = 0;
    switch (key) {
      case -2: result += 1; // falls through
      case -1: result += 10; break;
      case 1: return 100;
      default: result += 1000; // falls through
      case 2: result += 10000;
    }
    return result;
  }

  static int sparse(int key) {
    return switch (key) {
      case Integer.MIN_VALUE -> 1;
      case -1000 -> 2;
      case 0 -> 3;
      case 1000 -> 4;
      case Integer.MAX_VALUE -> 5;
      default -> 6;
    };
  }

  static int tablesAtTheEnds(int key) {
    switch (key) {
      case Integer.MAX_VALUE - 2: return 1;
      case Integer.MAX_VALUE - 1: return 2;
      case Integer.MAX_VALUE: return 3;
    }
    switch (key) {
      case Integer.MIN_VALUE: return 4;
      case Integer.MIN_VALUE + 1: return 5;
      case Integer.MIN_VALUE + 2: return 6;
    }
    switch (key) {
      default: return 7;
    }
  }

  static int collidingHashes(String key) {
    return switch (key) {
      case "Aa" -> 1;
      case "BB" -> 2;
      default -> 3;
    };
  }

  static int raise(int kind) throws IOException {
    if (kind == 1) throw new IllegalStateException();
    if (kind == 2) throw new FileNotFoundException();
    if (kind == 3) throw new AssertionError();
    return 10 / (4 - kind);
  }

  static long handlers(int kind) {
    long kept = 1L << 40;
    try {
      try {
        return kept + raise(kind);
      } catch (IllegalStateException | IOException e) {
        path.append("inner ");
        if (e instanceof IOException) throw new UnsupportedOperationException(e);
        return -1;
      } finally {
        path.append("finally ");
        kept++;
      }
    } catch (RuntimeException e) {
      path.append(e.getClass().getSimpleName());
      return kept;
    }
  }

  record Resource(String name) implements AutoCloseable {
    @Override
    public void close() {
      throw new IllegalStateException(name);
    }
  }

  public static void main(String[] args) {
    for (int key : new int[] {Integer.MIN_VALUE, Integer.MIN_VALUE + 2, -1000, -3, -2, -1, 0, 1, 2, 3, 1000,
             Integer.MAX_VALUE - 3, Integer.MAX_VALUE - 1, Integer.MAX_VALUE}) {
      show("switch " + key, dense(key), sparse(key), tablesAtTheEnds(key));
    }
    show("strings", collidingHashes("Aa"), collidingHashes("BB"), collidingHashes("C#"));
    for (int kind = 0; kind <= 4; kind++) {
      int chosen = kind;
      path.setLength(0);
      attempt("handlers " + kind, () -> handlers(chosen));
      show("path", path);
    }
    path.setLength(0);
    outer:
    for (int i = 0; ; i++) {
      for (int j = 0; ; j++) {
        try {
          if (i == 3) break outer;
          if (j == i) continue outer;
        } finally {
          path.append(i).append(j).append(' ');
        }
      }
    }
    show("labels", path);
    try (Resource first = new Resource("first"); Resource second = new Resource("second")) {
      throw new ArithmeticException(first.name() + second.name());
    } catch (ArithmeticException e) {
      show("suppressed", e, e.getSuppressed());
    }
  }
}
