/** The tests name this file's lines. */
public class Shapes {
  String name = "a\033[2Jb";
  double[] sides = {1.5, 2};
  Shapes next;

  static long factorial(int n) {
    if (n < 2) return 1;
    return n * factorial(n - 1);
  }

  public static void main(String[] args) {
    Shapes shape = new Shapes();
    shape.next = shape;
    char letter = 'x';
    long product = factorial(3);
    System.out.println("product " + product);
    try {
      product /= args.length;
    } catch (ArithmeticException thrown) {
      System.out.println("caught");
    }
    while (args.length > 0) product++;
  }
}
