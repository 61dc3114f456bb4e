package reflection;

import static support.Check.attempt;
import static support.Check.outcome;
import static support.Check.show;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.List;

/** Finding classes by name, defining them in each way, and the rarer things that a Class knows. */
public class Lookups {
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT})
  @interface Mark {}

  sealed interface Shape permits Pair, Initialised {}

  record Pair<T>(@Mark List<@Mark T> items, long count) implements Shape {}

  static final class Initialised implements Shape, Serializable {
    static Object state = new Object();
  }

  static final class Plain implements Serializable {}

  static class Definer extends ClassLoader {
    Class<?> fromArray(String name, byte[] file, int offset, int length) {
      return defineClass(name, file, offset, length);
    }

    Class<?> fromBuffer(byte[] file) {
      ByteBuffer buffer = ByteBuffer.allocateDirect(file.length + 3).position(3).put(file).position(3);
      return defineClass(null, buffer, null);
    }

    Class<?> loaded(String name) {
      return findLoadedClass(name);
    }

    void sign(Class<?> type) {
      setSigners(type, new Object[] {"signer"});
    }
  }

  public static void main(String[] args) throws Exception {
    for (String name : new String[] {"java.lang.String", "java/lang/String", "[[I", "[Ljava.lang.String;", "[V", "[", "",
        "int", "no.Such", "[Lno.Such;", "Ljava.lang.String;", "java..lang.String", null}) {
      attempt("boot " + name, () -> Class.forName(name, true, null));
      attempt("application " + name, () -> Class.forName(name));
    }

    byte[] file;
    try (InputStream in = Lookups.class.getResourceAsStream("Lookups$Plain.class")) {
      file = in.readAllBytes();
    }
    Definer definer = new Definer();
    attempt("null bytes", () -> definer.fromArray(null, null, 0, 0));
    attempt("negative length", () -> definer.fromArray(null, file, 0, -1));
    attempt("past the end", () -> definer.fromArray(null, file, 1, file.length));
    outcome("wrong name", () -> definer.fromArray("Other", file, 0, file.length));
    show("before", definer.loaded(Plain.class.getName()));
    Class<?> twin = definer.fromBuffer(file);
    show("after", definer.loaded(twin.getName()) == twin, twin == Plain.class, twin.getNestHost() == twin);
    attempt("an outer class that disowns it", () -> twin.getDeclaringClass());
    definer.sign(twin);
    show("signers", twin.getSigners(), twin.getSigners() == twin.getSigners());
    show("domain", twin.arrayType().getProtectionDomain() == twin.getProtectionDomain());

    Class<?> hidden = MethodHandles.lookup().defineHiddenClass(file, true, ClassOption.NESTMATE).lookupClass();
    show("hidden", hidden.isHidden(), hidden.getNestHost(), hidden.getCanonicalName(), hidden.getModifiers(),
        hidden.arrayType().isHidden());
    outcome("hidden by name", () -> Class.forName(hidden.getName()));
    outcome("hidden's outer class", () -> hidden.getDeclaringClass());

    show("sealed", Shape.class.getPermittedSubclasses(), Plain.class.getPermittedSubclasses(), Pair.class.isRecord());
    for (RecordComponent part : Pair.class.getRecordComponents()) {
      show("component", part, part.getGenericSignature(), part.getAccessor(), part.getAnnotations(), part.getAnnotatedType());
    }
    show("type annotations", Pair.class.getDeclaredField("items").getAnnotatedType(),
        Pair.class.getMethod("items").getAnnotatedReturnType());
    show("serial versions", ObjectStreamClass.lookup(Initialised.class), ObjectStreamClass.lookup(Plain.class),
        ObjectStreamClass.lookup(int[].class));
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    new ObjectOutputStream(stream).writeObject(new Plain());
    show("read by the caller's loader",
        new ObjectInputStream(new ByteArrayInputStream(stream.toByteArray())).readObject().getClass() == Plain.class);
    show("boot packages", String.class.getPackage(), List.of(Package.getPackages()).contains(String.class.getPackage()));
  }
}
