// concatenation: indyWithConstants
package language;

import static support.Check.show;

import java.nio.charset.StandardCharsets;

/** Concatenation by invokedynamic, interning, and constants that need modified UTF-8. */
public class Strings {
  static final String AWKWARD = "nul\0 é € \uD83E\uDDF5 lone\uD800";

  static class Größe {
    static String 名前() { return new Throwable().getStackTrace()[0].toString(); }
  }

  public static void main(String[] args) {
    int number = Integer.MIN_VALUE + args.length;
    long wide = number * 3L;
    char euro = (char) ('€' + args.length);
    Object nothing = null;
    Object collecting = new Object() {
      @Override
      public String toString() {
        System.gc();
        return null;
      }
    };
    System.out.println("int " + number + ", long " + wide + ", char " + euro);
    System.out.println(nothing + "\1 and \2 are the recipe's own marks " + collecting);
    System.out.println((float) number + "|" + (double) wide + "|" + (number < 0) + "|" + (byte) euro);

    show("units", AWKWARD.length(), AWKWARD.hashCode(), AWKWARD.getBytes(StandardCharsets.UTF_16LE));
    show("names", Größe.名前(), Größe.class.getDeclaredMethods()[0].getName());
    String built = new StringBuilder("not a literal ").append(number).toString();
    String interned = built.intern();
    System.gc();
    show("interning", built == interned, new String(built).intern() == built, new String(AWKWARD).intern() == AWKWARD,
        new String("é").intern() == "é", Boolean.toString(true) == "true", new String().intern() == "");
    for (String text : new String[] {"the quick brown fox jumps over it", "the quick brown föx jumps över €"}) {
      show(text, text.indexOf("jumps"), text.indexOf('x'), text.lastIndexOf('e'), text.indexOf('€'), text.hashCode(),
          text.compareTo("the quick brown fox"), text.equals(new String(text.toCharArray())), text.toUpperCase(),
          text.getBytes(StandardCharsets.UTF_8).length,
          new String(text.getBytes(StandardCharsets.ISO_8859_1)).length());
    }
  }
}
