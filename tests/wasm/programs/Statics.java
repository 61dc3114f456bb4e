/** Each initialiser must run once, and when Java would run it. */
public class Statics {
  static long order = 1;
  static final int[] SQUARES = new int[10];
  static byte small = 100;
  static volatile float real = 1.5f;

  static {
    for (int i = 0; i < SQUARES.length; i++) SQUARES[i] = i * i;
  }

  static int note(int step) { return (int) (order = order * 10 + step); }

  static class Base { static int early = note(2) + Derived.late; }
  static class Derived extends Base implements WithBody { static int late = note(3); }
  interface WithBody { int MARK = note(4); default void body() {} }
  static class Lazy { static { note(5); } static int twice(int value) { return 2 * value; } }
  static class Broken { static int value = 1 / (note(6) * 0); }

  public static long touch(int trips) {
    return switch (trips) {
      case 3, 4, 5 -> Derived.late + Base.early;
      case 7, 8, 1000 -> Lazy.twice(trips);
      case 9, 10 -> Broken.value;
      default -> order;
    };
  }

  public static float count(int index) { return real += small++ + SQUARES[index]++; }

  public static void memory() { small = 0; }

  public static void main(String[] args) { System.out.println("not exported"); }
}
