package reflection;

import static support.Check.attempt;
import static support.Check.inParallel;
import static support.Check.outcome;
import static support.Check.show;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** VarHandle access modes on fields, array elements and byte views, alone and under contention. */
public class VariableHandles {
  static Object shared;
  byte low = 1;
  byte high = 2;
  long wide;
  double real = Double.NaN;
  final int fixed = Integer.parseInt("3");

  static VarHandle field(String name, Class<?> type) throws ReflectiveOperationException {
    return MethodHandles.lookup().findVarHandle(VariableHandles.class, name, type);
  }

  public static void main(String[] args) throws Exception {
    VariableHandles o = new VariableHandles();
    VarHandle wide = field("wide", long.class);
    wide.setRelease(o, 1L << 40);
    show("long", (long) wide.getAcquire(o), wide.compareAndSet(o, 0L, 1L), wide.compareAndSet(o, 1L << 40, 6L),
        (long) wide.compareAndExchange(o, 6L, 7L), (long) wide.getAndBitwiseXor(o, 2L), (long) wide.getAndSet(o, 0L));
    show("double", field("real", double.class).compareAndSet(o, Double.NaN, 1.5), o.real);
    show("converted", (Object) wide.get(o));
    outcome("final", () -> field("fixed", int.class).set(o, 1));
    outcome("wrong type", () -> wide.set(o, "text"));
    outcome("null holder", () -> (long) wide.getAcquire((VariableHandles) null));

    VarHandle global = MethodHandles.lookup().findStaticVarHandle(VariableHandles.class, "shared", Object.class);
    global.setOpaque((Object) o);
    System.gc();
    show("moved reference", global.compareAndSet((Object) o, (Object) "next"), shared);

    VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
    Object[] strings = new String[2];
    show("element", element.compareAndSet(strings, 1, (Object) null, (Object) "x"), strings);
    attempt("bounds", () -> element.setVolatile(strings, 2, (Object) "x"));
    outcome("store check", () -> element.setVolatile(strings, 0, (Object) 1));

    byte[] bytes = new byte[8];
    MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).set(bytes, 1, 0x01020304);
    show("unaligned view", bytes);

    VarHandle low = field("low", byte.class);
    VarHandle high = field("high", byte.class);
    inParallel(4, index -> {
      for (int i = 0; i < 1000; i++) {
        long before = (long) wide.getAndAdd(o, 1L << 32);
        byte neighbour = (byte) (index % 2 == 0 ? low : high).getAndAdd(o, (byte) 1);
      }
      VarHandle.fullFence();
    });
    show("contended", o.wide, o.low, o.high);
  }
}
