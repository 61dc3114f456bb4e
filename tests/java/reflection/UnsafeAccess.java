package reflection;

import static support.Check.attempt;
import static support.Check.outcome;
import static support.Check.show;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import sun.misc.Unsafe;

/** sun.misc.Unsafe on fields, statics, arrays and native memory. */
public class UnsafeAccess {
  static class Holder {
    static long global = 5;
    boolean z;
    short s;
    int i = 9;
    double d;
    Object reference;
  }

  static long offset(Unsafe unsafe, String name) throws NoSuchFieldException {
    return unsafe.objectFieldOffset(Holder.class.getDeclaredField(name));
  }

  static class Gapped {
    long wide;
    Object reference;
    boolean flag;
  }

  static class Filling extends Gapped {
    short half;
    int whole;
    byte small;
  }

  /** Libraries count on HotSpot's layout, most of all for the hidden field AccessibleObject.override. */
  static void layout(Unsafe unsafe) throws Exception {
    for (Class<?> type : new Class<?>[] {Gapped.class, Filling.class}) {
      for (Field field : type.getDeclaredFields()) show(field.getName(), unsafe.objectFieldOffset(field));
    }
    Field value = String.class.getDeclaredField("value");
    unsafe.putBoolean(value, 12L, true);
    show("forced open", value.get("text").getClass());
  }

  static void heap(Unsafe unsafe) throws Exception {
    Holder holder = (Holder) unsafe.allocateInstance(Holder.class);
    show("no constructor ran", holder.i);
    Object value = new StringBuilder("value");
    unsafe.putBoolean(holder, offset(unsafe, "z"), true);
    unsafe.putShortVolatile(holder, offset(unsafe, "s"), (short) -2);
    unsafe.putDouble(holder, offset(unsafe, "d"), -0.5);
    unsafe.putOrderedObject(holder, offset(unsafe, "reference"), value);
    Field global = Holder.class.getDeclaredField("global");
    Object statics = unsafe.staticFieldBase(global);
    System.gc();
    show("atomics", unsafe.compareAndSwapInt(holder, offset(unsafe, "i"), 1, 2),
        unsafe.getAndAddInt(holder, offset(unsafe, "i"), 3),
        unsafe.compareAndSwapObject(holder, offset(unsafe, "reference"), value, "swapped"),
        unsafe.getAndSetLong(statics, unsafe.staticFieldOffset(global), 1L << 40));
    show("fields", holder.z, holder.s, holder.i, holder.d, holder.reference, Holder.global);
    Object[] array = {"a", "b", "c"};
    show("element", unsafe.getObject(array, Unsafe.ARRAY_OBJECT_BASE_OFFSET + 2L * Unsafe.ARRAY_OBJECT_INDEX_SCALE));
    outcome("abstract", () -> unsafe.allocateInstance(Number.class));
    attempt("sneaky throw", () -> unsafe.throwException(new IOException("checked")));
  }

  static void memory(Unsafe unsafe) {
    long address = unsafe.allocateMemory(8);
    unsafe.setMemory(address, 8, (byte) 0x7F);
    unsafe.putInt(address + 1, 0x01020304);
    address = unsafe.reallocateMemory(address, 1 << 20);
    byte[] bytes = new byte[10];
    unsafe.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1, 8);
    show("native", bytes, unsafe.getLong(address), unsafe.getChar(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 3L) + 0);
    unsafe.freeMemory(address);
    show("machine", unsafe.addressSize(), unsafe.pageSize(), Unsafe.ARRAY_OBJECT_INDEX_SCALE);
    outcome("too much", () -> unsafe.allocateMemory(1L << 60));

    ByteBuffer direct = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
    direct.asLongBuffer().put(new long[] {1, 2, 3, 4});
    short[] swapped = new short[16];
    direct.asShortBuffer().get(swapped);
    show("byte-swapping copies", swapped);
  }

  public static void main(String[] args) throws Exception {
    Field instance = Unsafe.class.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    layout((Unsafe) instance.get(null));
    heap((Unsafe) instance.get(null));
    memory((Unsafe) instance.get(null));
  }
}
