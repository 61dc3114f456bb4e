import java.io.InputStream;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;

/** Uses each family of JNI functions through functions.cpp, and prints what it sees. */
public class Functions {
  static class Base {
    boolean z;
    byte b;
    char c;
    short s;
    int i;
    volatile long j;
    float f;
    double d;
    Object l;
    static long counter;

    Base() {}

    Base(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {
      this.l = describe(z, b, c, s, i, j, f, d, l);
    }

    int kind() {
      return 1;
    }

    @Override
    public String toString() {
      return describe(z, b, c, s, i, j, f, d, l) + " " + counter;
    }
  }

  static class Derived extends Base implements IntSupplier {
    @Override
    int kind() {
      return 2;
    }

    @Override
    public int getAsInt() {
      return 3;
    }
  }

  static class Defined {}

  static String describe(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {
    System.gc();
    return Arrays.asList(z, b, (int) c, s, i, j, f, d, l).toString();
  }

  static native String forward(int form, boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l);
  static native byte over_loaded(byte value);
  static native char over_loaded(char value);
  static native float over_loaded(float[] values, String text);
  static native short inRegisters(byte a, double b, char c, float d, long e, short f, double g, float h);
  static native double onStack(float a, double b, float c, double d, float e);
  static native boolean é();
  static native int registered();
  static native void missing(int[] values, String text);
  static native int register(String name);
  static native void unregister();
  static native int[] dispatch(Derived receiver);
  static native void fill(Base target);
  static native Object allocate(Class<?> type);
  static native Class<?> find(String name);
  static native void findMember(String name, String descriptor);
  static native Class<?> define(ClassLoader loader, byte[] bytes);
  static native Object[] describeClass(Class<?> type);
  static native Member reflectAgain(Member member);
  static native Object[] strings(String text);
  static native String substring(String text, int start, int length);
  static native void change(int[] values);
  static native long[] slice(long[] values, int start, int length);
  static native Object store(Object[] array, int index, Object value);
  static native int[] references();
  static native Throwable catchFrom(Runnable body);
  static native void throwAndCleanUp(Class<?> type, String message, Object lock);
  static native int unlock(Object lock);
  static native ByteBuffer buffer();
  static native long sum(ByteBuffer buffer);
  static native int recurse(int depth);

  static void show(String label, Callable<?> body) {
    Object result;
    try {
      result = body.call();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }

  static void run(String label, Runnable body) {
    show(label, () -> {
      body.run();
      return "completed";
    });
  }

  static String failure(Runnable body) {
    try {
      body.run();
      return "none";
    } catch (Throwable thrown) {
      return thrown.getClass().getName();
    }
  }

  public static void main(String[] args) throws Exception {
    System.loadLibrary("functions");
    binding();
    members();
    classes();
    data();
    state();
  }

  static void binding() {
    show("names", () -> new Object[] {over_loaded((byte) 5), (int) over_loaded('a'), over_loaded(new float[3], ""), é()});
    show("registers", () -> new Object[] {inRegisters((byte) -3, 5, '\uffff', 7, 1L << 40, (short) -11, 13, 17), onStack(1, 2, 3, 4, 5)});
    run("missing", () -> missing(null, null));
    show("registered on load", () -> registered());
    show("register unknown", () -> failure(() -> register("unknown")));
    show("register bytecode", () -> failure(() -> register("notNative")));
    unregister();
    show("unregistered", () -> registered());
    show("registered again", () -> register("registered") + registered());
    show("recursion", () -> recurse(50));
    show("endless recursion", () -> failure(() -> recurse(-1)));
  }

  static int notNative() {
    return 0;
  }

  static void members() throws Exception {
    for (int form = 0; form < 4; form++) {
      System.out.println(forward(form, true, (byte) -2, '\uffff', (short) -4, -5, -6L << 40, 7.5f, -8.25, "nine"));
    }
    show("dispatch", () -> dispatch(new Derived()));
    Base base = new Base();
    fill(base);
    fill(base);
    show("fields", () -> base);
    show("allocate", () -> allocate(Derived.class));
    show("allocate interface", () -> allocate(Runnable.class));
    show("no method", () -> failure(() -> findMember("absent", "()V")));
    show("no field", () -> failure(() -> findMember("absent", "I")));
    show("static as instance", () -> failure(() -> findMember("counter", "J")));
    Member[] members = {
      Base.class.getDeclaredField("j"), Base.class.getDeclaredMethod("kind"), Base.class.getDeclaredConstructor()
    };
    for (Member member : members) show("reflection", () -> reflectAgain(member).equals(member));
  }

  static void classes() throws Exception {
    for (String name : new String[] {"Functions$Base", "[[I", "Absent", "java.lang.String"}) show(name, () -> find(name));
    for (Class<?> type : new Class<?>[] {String.class, Runnable.class, Object.class, int[].class}) {
      show("class", () -> describeClass(type));
    }
    try (InputStream in = Functions.class.getResourceAsStream("Functions$Defined.class")) {
      ClassLoader loader = new ClassLoader(null) {};
      Class<?> defined = define(loader, in.readAllBytes());
      show("defined", () -> defined.getName() + " " + (defined.getClassLoader() == loader));
      show("malformed", () -> failure(() -> define(loader, new byte[3])));
    }
  }

  static void data() {
    for (String text : new String[] {"", "plain", "nul\0é€\ud83d\ude00"}) {
      show("strings", () -> Arrays.stream(strings(text)).map(each -> each.equals(text) ? "same" : each).toList());
    }
    show("substring", () -> substring("a€cdef", 1, 3));
    show("bad substring", () -> substring("abc", 2, 2));
    int[] values = new int[4];
    change(values);
    show("release modes", () -> values);
    long[] many = new long[50_000];
    Arrays.setAll(many, i -> i);
    show("large slice", () -> Arrays.equals(slice(many, 7, 40_000), Arrays.copyOfRange(many, 7, 40_007)));
    show("bad slice", () -> slice(many, 49_999, 2));
    show("store", () -> store(new String[2], 1, "value"));
    show("store out of range", () -> store(new String[2], 2, null));
    show("store wrong type", () -> store(new String[2], 0, 1));
    ByteBuffer buffer = buffer().put(0, (byte) 10);
    show("buffers", () -> new Object[] {buffer, sum(buffer), sum(ByteBuffer.allocate(1))});
  }

  static void state() {
    show("references", () -> references());
    show("caught", () -> catchFrom(() -> Integer.parseInt("x")));
    Object lock = new Object();
    run("thrown", () -> throwAndCleanUp(IllegalStateException.class, "from C", lock));
    run("thrown bare", () -> throwAndCleanUp(Error.class, null, lock));
    show("holds lock", () -> Thread.holdsLock(lock));
    show("not the owner", () -> failure(() -> unlock(lock)));
  }
}
