/** The Java side of crossings.cpp. */
public class Crossings {
  static int field;

  static native int identity(int value);
  static native int callBack(int value);
  static native int readField();
  static native int sumRegion(int[] values);
  static native int sumCritical(int[] values);
  static native String echo(String text);

  static int increment(int value) {
    return value + 1;
  }

  static final int[] SMALL = new int[16], MEDIUM = new int[4096];
  static final String TEXT = "a string of some forty characters in all";

  static int run(int kind, int calls) {
    int sum = 0;
    for (int i = 0; i < calls; i++) {
      sum += switch (kind) {
        case 0 -> identity(i);
        case 1 -> callBack(i);
        case 2 -> readField();
        case 3 -> sumRegion(SMALL);
        case 4 -> sumCritical(SMALL);
        case 5 -> sumCritical(MEDIUM);
        default -> echo(TEXT).length();
      };
    }
    return sum;
  }
}
