package reflection;

import static support.Check.attempt;
import static support.Check.show;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** What Class reports about each kind of type, and about its members. */
public class Classes {
  protected abstract static class Generic<T extends Comparable<T>> extends AbstractList<T[]> implements Serializable {
    public static final int CONSTANT = 1;
    private transient volatile Map<String, ? super T> table;

    Generic(T first, int... rest) throws IOException {}

    protected abstract <E extends Exception> List<T> pick(final long index, E failure) throws E;

    static synchronized native void external();

    @Override public T[] get(int index) { return null; }
  }

  private interface Face extends Runnable, Cloneable {}

  class Inner {}

  final Object inConstructor = new Object() {};

  /** The order of reflected members is unspecified. */
  static <T> void showSorted(String label, T[] items, Function<T, String> describe) {
    Set<String> sorted = new TreeSet<>();
    for (T item : items) sorted.add(describe.apply(item));
    for (String line : sorted) show(label, line);
  }

  public static void main(String[] args) throws Exception {
    class Local {}
    Class<?>[] types = {void.class, int.class, int[][].class, Face[].class, Object.class, Generic.class, Face.class,
        Inner.class, Local.class, new Classes().inConstructor.getClass(), Thread.State.class, Override.class};
    for (Class<?> type : types) {
      show(type.getName(), type.getSimpleName(), type.getCanonicalName(), type.descriptorString(), type.getModifiers(),
          type.getSuperclass(), type.getInterfaces(), type.getComponentType(), type.getPackageName());
      show("  kind", type.isPrimitive(), type.isArray(), type.isInterface(), type.isEnum(), type.isAnnotation(),
          type.isMemberClass(), type.isLocalClass(), type.isAnonymousClass(), type.getSigners());
      show("  nesting", type.getDeclaringClass(), type.getEnclosingClass(), type.getEnclosingMethod(),
          type.getEnclosingConstructor(), type.getNestHost());
      StringBuilder assignable = new StringBuilder();
      for (Class<?> other : types) assignable.append(type.isAssignableFrom(other) ? 'y' : '-');
      show("  assignable from", assignable, type.isInstance(new int[0][]), type.isInstance(null));
    }
    show("generic", Generic.class.toGenericString(), Generic.class.getGenericSuperclass());
    showSorted("field", Generic.class.getDeclaredFields(), Field::toGenericString);
    showSorted("method", Generic.class.getDeclaredMethods(), method -> method.toGenericString() + " "
        + method.isBridge() + Arrays.toString(method.getParameters()));
    showSorted("constructor", Generic.class.getDeclaredConstructors(), Constructor::toGenericString);
    showSorted("inherited", Face.class.getMethods(), Method::toString);
    showSorted("member class", Classes.class.getDeclaredClasses(), Class::getName);
    showSorted("nest member", Classes.class.getNestMembers(), Class::getName);
    show("an array's members", int[].class.getDeclaredMethods(), int[].class.getFields());
    attempt("missing", () -> Generic.class.getDeclaredMethod("<init>"));
  }
}
