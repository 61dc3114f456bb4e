// options: -ea -da:reflection... -ea:reflection.Assertions$On -ea:java.util... -da:java.util.zip... -da:a... -ea:a.b... -da:a.b.Off -da:...
package reflection;

import static support.Check.show;

import support.Check;
import support.Loader;

/** The -ea and -da options, as the VM applies them and as a class loader takes them over. */
public class Assertions {
  static class On {}

  public static void main(String[] args) throws Exception {
    for (Class<?> type : new Class<?>[] {Assertions.class, On.class, Check.class, String.class, java.util.List.class,
        java.util.function.Function.class, java.util.zip.CRC32.class, int.class, On[].class}) {
      show(type.getName(), type.desiredAssertionStatus());
    }
    Loader loader = new Loader("class a/A\nclass a/b/c/C\nclass a/b/Off\nclass ab/D\nclass Unnamed");
    for (int round = 0; round < 2; round++) {
      for (String name : new String[] {"a.A", "a.b.c.C", "a.b.Off", "ab.D", "Unnamed"}) {
        show(name, loader.loadClass(name).desiredAssertionStatus());
      }
      loader.setClassAssertionStatus("Other", true);
    }
  }
}
