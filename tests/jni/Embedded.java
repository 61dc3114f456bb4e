/** The Java side of embedding_test.cpp. */
public class Embedded {
  static native String repeat(String text, int count);
  static native void fail();

  static String callBack() {
    return repeat("ab", 3);
  }

  static String threadName() {
    return Thread.currentThread().getName();
  }

  static native void finish();

  static void finishInShutdownHook() {
    Runtime.getRuntime().addShutdownHook(new Thread(Embedded::finish));
  }
}
