public class Throwing {
  static class Odd extends IllegalStateException {
    Odd(int value) { super("odd: " + value); }
  }

  static int cleanups;

  static double fail(int how, int[] array) {
    Object[] rows = new int[1][];
    switch (how % 11) {
      case 0: return 1 / (how % 2);
      case 1: return array[2];
      case 2: throw new Odd(how);
      case 3: return new int[array.length - 3].length;
      case 4: rows[0] = array.length > 2 ? new long[1] : array; return 4;
      case 5: return ((long[]) (array.length > 2 ? (Object) array : new long[5])).length;
      case 6: System.arraycopy(array, 1, array.length > 3 ? new long[9] : array, 0, 2); return array[0];
      case 7: throw new UnsupportedOperationException(new StringBuilder("at ").append(how).toString());
      case 8: return Math.addExact(Integer.MAX_VALUE, array.length - 2);
      default: assert how > 100 : "assertions are off"; return 0.5;
    }
  }

  static double passOn(int how, int[] array) {
    try {
      return fail(how, array) + 1;
    } finally {
      cleanups++;
    }
  }

  public static double classify(int trips, int[] array) {
    try {
      return passOn(trips, array) + cleanups;
    } catch (ArithmeticException | NegativeArraySizeException thrown) {
      return thrown instanceof ArithmeticException ? -1 : -2;
    } catch (IndexOutOfBoundsException thrown) {
      return -3;
    } catch (IllegalStateException thrown) {
      return thrown instanceof Odd ? -4 : -5;
    } catch (NullPointerException thrown) {
      return -6;
    } catch (ArrayStoreException thrown) {
      return -7;
    } catch (ClassCastException thrown) {
      return -8;
    }
  }

  public static long keepsGoing(int[] array, int trips) {
    long sum = 0;
    for (int i = 0; i < trips; i++) {
      try {
        sum += 100 / array[i % 4];
      } catch (RuntimeException thrown) {
        sum = sum * 3 + i;
      }
    }
    return sum;
  }
}
