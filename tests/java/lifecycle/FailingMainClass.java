// status: 1
// compare: stderr
package lifecycle;

/** The main class's initialiser throws, so main never starts. */
public class FailingMainClass {
  static final int NUMBER = Integer.parseInt("not a number");

  public static void main(String[] args) {
    System.out.println(NUMBER);
  }
}
