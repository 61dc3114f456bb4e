package bytecode;

import java.util.StringJoiner;
import support.Loader;

/** Each form of dup, pop and swap, on a mix of references and numbers, with a collection while they are stacked. */
public class StackShuffles {
  /** A shuffle, the operand types before it and after it. A is a reference. */
  static final String[] FORMS = {"pop IA I", "pop2 AIA A", "pop2 AJ A", "dup A AA", "dup_x1 IA AIA", "dup_x1 AI IAI",
      "dup_x2 IIA AIIA", "dup_x2 JA AJA", "dup2 AI AIAI", "dup2 J JJ", "dup2_x1 IAI AIIAI", "dup2_x1 AJ JAJ",
      "dup2_x2 AIIA IAAIIA", "dup2_x2 AIJ JAIJ", "dup2_x2 JIA IAJIA", "dup2_x2 DJ JDJ", "swap AI IA", "swap IA AI",
      "swap AA AA", "nop A A"};

  static String push(char type, int position) {
    return switch (type) {
      case 'I' -> "ldc int:" + (0x7FFFFF00 + position);
      case 'J' -> "ldc2_w long:" + (0x123456789AL + position);
      case 'D' -> "ldc2_w double:" + (0.5 + position);
      default -> "sipush " + (1000 + position) + ", invokestatic java/lang/Integer.toString:(I)Ljava/lang/String;";
    };
  }

  static String popAndPrint(char type) {
    String descriptor = type == 'A' ? "Ljava/lang/Object;" : String.valueOf(type);
    return "invokestatic java/lang/String.valueOf:(" + descriptor + ")Ljava/lang/String;, "
        + "getstatic java/lang/System.out:Ljava/io/PrintStream;, swap, "
        + "invokevirtual java/io/PrintStream.println:(Ljava/lang/String;)V";
  }

  public static void main(String[] args) throws Throwable {
    for (String form : FORMS) {
      String[] parts = form.split(" ");
      StringJoiner source = new StringJoiner(", ").add("class public Shuffle, method public static run ()V");
      for (int i = 0; i < parts[1].length(); i++) source.add(push(parts[1].charAt(i), i));
      source.add(parts[0]).add("sipush 300, invokestatic support/Check.churn:(I)V");
      for (int i = parts[2].length() - 1; i >= 0; i--) source.add(popAndPrint(parts[2].charAt(i)));
      System.out.println(form);
      new Loader(source.add("return").toString()).call("Shuffle.run");
    }
  }
}
