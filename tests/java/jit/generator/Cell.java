/** The object that random methods make, change and lock. */
class Cell implements Cloneable {
  record Pair(int first, long second) {}

  static final class Failure extends RuntimeException {
    final int code;

    Failure(int code) {
      super(null, null, false, false);
      this.code = code;
    }
  }

  int i;
  long j;
  float f;
  double d;
  byte b;
  char c;
  boolean z;
  volatile int v;
  Cell next;
  Object any;

  Cell(int i, long j) {
    this.i = i;
    this.j = j;
  }

  Cell(Cell next) {
    this.next = next;
  }

  synchronized int add(int amount) {
    return i += amount;
  }

  synchronized int divide(int divisor) {
    return i / divisor;
  }

  Cell copy() {
    try {
      return (Cell) clone();
    } catch (CloneNotSupportedException unexpected) {
      throw new AssertionError(unexpected);
    }
  }

  Cell plus(Cell other) {
    return new Cell(i + other.i, j + other.j);
  }

  long sum() {
    return ((i * 31L + j) * 31 + Float.floatToIntBits(f)) * 31 + Double.doubleToLongBits(d) + b * 3 + c * 5 + v * 7
        + (z ? 11 : 0);
  }
}
