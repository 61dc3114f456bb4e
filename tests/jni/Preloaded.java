/** Declares a native method and loads no library. */
public class Preloaded {
  static native void print(int value);

  public static void main(String[] args) {
    print(35);
  }
}
