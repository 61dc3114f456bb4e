package jit;

import static support.Check.show;

import support.Hot;

/** Code may know the exact class of a value before that class is linked, since the value has only been null. */
public class Unlinked {
  static final class Declared {
    public int hashCode() {
      return 5;
    }
  }

  static final class Compared {
    public int hashCode() {
      return 6;
    }
  }

  static final Object[] OTHERS = {null, "text", 1, 2L, 'c'};

  static int hash(Object object) {
    return object == null ? 0 : object.hashCode();
  }

  static int ofDeclared(Declared declared) {
    return hash(declared);
  }

  static int ofClass(Object object, Class<?> type) {
    return object.getClass() == type ? hash(object) : -1;
  }

  static int ofCompared(Object object) {
    return ofClass(object, Compared.class);
  }

  public static void main(String[] args) throws Throwable {
    show("loaded", Declared.class.getName(), Compared.class.getName());
    Hot.repeat(i -> hash(OTHERS[i % 5]));
    Hot.repeat(i -> ofClass(OTHERS[1 + i % 4], String.class));
    Hot.repeat(i -> ofDeclared(null));
    Hot.repeat(i -> ofCompared(OTHERS[1 + i % 4]));
    show("linked", ofDeclared(new Declared()), ofCompared(new Compared()));
  }
}
