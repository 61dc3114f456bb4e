package jit;

import static support.Check.show;

import support.Hot;

/** What a test of a value's type has proved does not leave the test's branch when a load is moved out of a loop. */
public class Narrowing {
  static int count(Object[] array, boolean mayCast, int trips) {
    int strings = 0;
    if (array.length == 0) return 0;
    for (int i = 0; i < trips; i++) {
      if (mayCast && array instanceof String[] texts) {
        if (texts[0] != null) strings += 100;
      } else if (array[0] instanceof String) {
        strings++;
      }
    }
    return strings;
  }

  public static void main(String[] args) throws Throwable {
    Object[][] arrays = {new String[] {"a"}, new Object[] {"b"}, new Object[] {5}, new String[] {null}};
    int[] total = {0};
    Hot.repeat(i -> total[0] += count(arrays[i & 3], i % 5 != 0, 3));
    show("total", total[0]);
    for (Object[] array : arrays) show("count", count(array, true, 3), count(array, false, 3));
  }
}
