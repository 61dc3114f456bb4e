/** The tests name this file's lines. */
public class Counter {
  static int total;
  static final Object LEFT = new int[0], RIGHT = new long[0];

  static void add() {
    int seen = total;
    total = seen + 1;
  }

  static void lock(Object first, Object second) {
    synchronized (first) {
      synchronized (second) { add(); }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Thread a = new Thread(args.length == 0 ? Counter::add : () -> lock(LEFT, RIGHT), "a");
    Thread b = new Thread(args.length == 0 ? Counter::add : () -> lock(RIGHT, LEFT), "b");
    a.start();
    b.start();
    a.join();
    b.join();
    if (total != 2) throw new IllegalStateException("lost an update");
  }
}
