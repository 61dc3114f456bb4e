package jit;

import static support.Check.show;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import sun.misc.Unsafe;
import support.Check;
import support.Hot;

/** Unsafe and VarHandles in compiled code, on each type, and mixed with plain accesses to the same memory. */
public class UnsafeIntrinsics {
  static final long[] VALUES = {
      0, 1, -1, 2, 0x80, 0x8000, 0x7fffffff, 0x80000000L, 0x0102030405060708L, Long.MIN_VALUE};

  static class Fields {
    boolean z;
    byte b;
    byte neighbour = 5;
    short s;
    char c;
    int i = 7;
    long j;
    float f;
    double d;
    Object o;
  }

  static final Unsafe UNSAFE;
  static final VarHandle Z = handle("z"), B = handle("b"), S = handle("s"), C = handle("c"), I = handle("i"),
                         J = handle("j"), F = handle("f"), D = handle("d"), O = handle("o");
  static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
  static final VarHandle VIEW = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  static final long BYTES = Unsafe.ARRAY_BYTE_BASE_OFFSET;

  static {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      UNSAFE = (Unsafe) field.get(null);
    } catch (ReflectiveOperationException unexpected) {
      throw new AssertionError(unexpected);
    }
  }

  static VarHandle handle(String name) {
    try {
      return MethodHandles.lookup().unreflectVarHandle(Fields.class.getDeclaredField(name));
    } catch (ReflectiveOperationException unexpected) {
      throw new AssertionError(unexpected);
    }
  }

  static long all(long... values) {
    long digest = 0;
    for (long value : values) digest = digest * 1009 + value;
    return digest;
  }

  static long bit(boolean truth) {
    return truth ? 1 : 0;
  }

  static void sweep(String label, Hot.Function function) {
    Hot.sweep(label, VALUES, VALUES, function);
  }

  /** `base` is null for an absolute address. */
  static long everyWidth(Object base, long at, long a, long b) {
    UNSAFE.putLong(base, at, a);
    UNSAFE.putLongVolatile(base, at + 8, b);
    UNSAFE.putByte(base, at + 1, (byte) b);
    UNSAFE.putShort(base, at + 6, (short) b);
    UNSAFE.putOrderedInt(base, at + 8, (int) a);
    UNSAFE.fullFence();
    return all(UNSAFE.getByte(base, at), UNSAFE.getChar(base, at), UNSAFE.getShortVolatile(base, at + 6),
        UNSAFE.getInt(base, at + 3), UNSAFE.getLong(base, at + (b & 7)), bit(UNSAFE.getBoolean(base, at + 1)),
        Float.floatToIntBits(UNSAFE.getFloat(base, at + 4)), Double.doubleToLongBits(UNSAFE.getDouble(base, at + 8)),
        UNSAFE.getAndAddInt(base, at, (int) b), UNSAFE.getAndSetLong(base, at + 8, a),
        bit(UNSAFE.compareAndSwapLong(base, at + 8, b, 1)));
  }

  public static void main(String[] args) throws Throwable {
    long memory = UNSAFE.allocateMemory(16);
    sweep("in an array", (a, b) -> everyWidth(new byte[16], BYTES, a, b));
    sweep("off the heap", (a, b) -> everyWidth(null, memory, a, b));
    sweep("int", (a, b) -> {
      Fields x = new Fields();
      x.i = (int) a;
      return all(bit(I.compareAndSet(x, (int) b, 3)), x.i, (int) I.getAndAdd(x, (int) b), x.i,
          (int) I.getAndSet(x, (int) a), (int) I.compareAndExchange(x, (int) b, -9),
          (int) I.getAndBitwiseXor(x, (int) b), (int) I.getAcquire(x), x.i);
    });
    sweep("long", (a, b) -> {
      Fields x = new Fields();
      J.setRelease(x, a);
      return all(x.j, bit(J.compareAndSet(x, b, 3L)), x.j, (long) J.getAndAdd(x, b), (long) J.getAndSet(x, a),
          (long) J.compareAndExchange(x, b, -9L), (long) J.getOpaque(x), x.j);
    });
    sweep("narrow", (a, b) -> {
      Fields x = new Fields();
      B.setVolatile(x, (byte) a);
      S.set(x, (short) a);
      C.setOpaque(x, (char) a);
      return all(bit(B.compareAndSet(x, (byte) b, (byte) -2)), (byte) B.getAndAdd(x, (byte) b), x.b, x.neighbour,
          (short) S.compareAndExchange(x, (short) b, (short) -2), (short) S.getAndSet(x, (short) b), x.s,
          (char) C.getAndAdd(x, (char) b), x.c, bit(Z.compareAndSet(x, a < 0, b < 0)),
          bit((boolean) Z.getAndSet(x, true)), bit(x.z));
    });
    sweep("real", (a, b) -> {
      Fields x = new Fields();
      F.setVolatile(x, (float) a);
      x.d = a;
      return all(bit(F.compareAndSet(x, (float) b, -0f)), (long) (float) F.getAndAdd(x, (float) b), (long) x.f,
          (long) (double) D.compareAndExchange(x, (double) b, 0.5), (long) (double) D.getAndSet(x, (double) b),
          (long) x.d);
    });
    sweep("view", (a, b) -> {
      byte[] bytes = new byte[14];
      bytes[7] = 1;
      VIEW.set(bytes, (int) (b & 3), a);
      return all(bytes[7], (long) VIEW.get(bytes, 2), (long) VIEW.get(bytes, a == b ? 7 : 6));
    });
    sweep("unaligned", (a, b) -> {
      byte[] bytes = new byte[24];
      int at = (int) (a & 7);
      int before = bytes[9];
      ByteBuffer buffer = ByteBuffer.wrap(bytes).order(b < 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
      buffer.putLong(at + 2, b).putInt(at + 10, (int) a).putShort(at + 14, (short) b).putChar(at, (char) a);
      return all(before, bytes[9], buffer.getShort(at + 1), buffer.getChar(at + 13), buffer.getInt(at + 7));
    });
    sweep("allocateInstance", (a, b) -> ((Fields) UNSAFE.allocateInstance(Fields.class)).i);

    // Young objects that only an old one holds, by every kind of store.
    Fields old = new Fields();
    Object[] olds = new Object[2048];
    System.gc();
    Hot.repeat(i -> {
      Object fresh = new int[] {i};
      int at = i * 129 & 2047;
      switch (i & 3) {
        case 0 -> ELEMENT.setRelease(olds, at, fresh);
        case 1 -> ELEMENT.compareAndSet(olds, at, olds[at], fresh);
        case 2 -> ELEMENT.compareAndExchange(olds, at, olds[at], fresh);
        default -> ELEMENT.getAndSet(olds, at, O.getAndSet(old, fresh));
      }
      if (i % 8 == 0) Check.churn(1);
    });
    long sum = 0;
    for (Object held : olds) sum += ((int[]) held)[0];
          show("barriers", sum);

          Fields counters = new Fields();
          Check.inParallel(4, index -> {
            for (int i = 0; i < Hot.CALLS / 2; i++) {
              I.getAndAdd(counters, 1);
              for (long seen = counters.j; !J.weakCompareAndSet(counters, seen, seen + 2);)
                seen = (long) J.getVolatile(counters);
            }
          });
          show("contended", counters.i, counters.j);
      }
}
