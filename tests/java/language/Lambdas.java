package language;

import static support.Check.attempt;
import static support.Check.outcome;
import static support.Check.show;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Lambdas and method references: capture, adaptation, bridges, marker interfaces and serialisation. */
public class Lambdas {
  interface Marker {}
  interface General { Object make(String text); }
  interface Specific { String make(String text); }
  interface Both extends General, Specific {}

  private final String name = String.valueOf("outer");

  @Override
  public String toString() {
    Supplier<Supplier<String>> nested = () -> () -> name + (super.toString().isEmpty() ? "?" : "!");
    return nested.get().get();
  }

  static Runnable stateless() {
    return () -> {};
  }

  static int count(Object... items) {
    return items.length;
  }

  @SuppressWarnings("unchecked")
  public static void main(String[] args) throws Exception {
    long wide = 1L << (40 + args.length);
    double real = wide / 3.0;
    byte small = (byte) (args.length - 1);
    StringBuilder mutable = new StringBuilder("before");
    Supplier<String> capturing = () -> wide + " " + mutable + " " + real + " " + small;
    System.gc();
    mutable.append(" and after");
    show("capture", capturing.get(), new Lambdas());

    Function<Integer, Long> widening = Long::valueOf;
    ToDoubleFunction<String> unbound = String::length;
    IntFunction<int[][]> array = int[][]::new;
    Supplier<List<String>> constructor = ArrayList::new;
    IntBinaryOperator varargs = Lambdas::count;
    show("references", widening.apply(3), unbound.applyAsDouble("four"), array.apply(2), constructor.get(),
        varargs.applyAsInt(1, 2));
    attempt("erased argument", () -> ((Function<Object, Object>) (Object) widening).apply("text"));
    outcome("null unboxed", () -> widening.apply(null));

    Both both = (Both & Marker) String::trim;
    show("bridges", ((General) both).make(" a "), ((Specific) both).make(" b "), both instanceof Marker);
    Class<?> type = stateless().getClass();
    show("class", stateless() == stateless(), type.isHidden(), type.isSynthetic(), type.getNestHost());

    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject((LongSupplier & Serializable) () -> wide + 1);
    }
    Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    show("deserialised", ((LongSupplier) copy).getAsLong());
  }
}
