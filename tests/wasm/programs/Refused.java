public class Refused {
  public static int fine(int value) { return value + 1; }
  public static void prints(int value) { log(value); }
  public static int boxes(int value) { return new java.util.ArrayList<Integer>().size(); }
  public static double sine(double angle) { return Math.sin(angle); }
  public static String text() { return "text"; }
  public static long clock() { return System.nanoTime(); }

  static void log(int value) {
    System.out.println(value);
  }
}
