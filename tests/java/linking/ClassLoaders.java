package linking;

import static support.Check.inParallel;
import static support.Check.outcome;
import static support.Check.show;

import java.io.DataInputStream;
import java.lang.invoke.MethodHandles;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import support.Assembler;
import support.Loader;

/** Delegation, name spaces, resources, hidden classes, modules and the jrt file system. */
public class ClassLoaders {
  static final String COUNTER = """
      class public Counter, field static n I, constructor
      method public static next ()I, getstatic Counter.n:I, iconst_1, iadd, dup, putstatic Counter.n:I, ireturn
      method public static cast (Ljava/lang/Object;)Z, aload_0, instanceof Counter, ireturn
      """;

  static void nameSpaces() throws Throwable {
    Loader first = new Loader(COUNTER);
    Loader second = new Loader(COUNTER);
    Loader child = new Loader(first, COUNTER);
    show("statics", first.call("Counter.next"), child.call("Counter.next"), second.call("Counter.next"));
    Object counter = first.loadClass("Counter").getConstructor().newInstance();
    show("instanceof", first.call("Counter.cast", counter), second.call("Counter.cast", counter));
    show("array's loader", Class.forName("[[LCounter;", false, child).getClassLoader() == first);
    for (String name : new String[] {"Counter", "java/lang/String", "[LAbsent;", "int", "[I", "[V", ""}) {
      outcome("forName " + name, () -> Class.forName(name));
    }

    Loader shared = new Loader(COUNTER);
    Set<Class<?>> seen = ConcurrentHashMap.newKeySet();
    inParallel(4, index -> seen.add(Class.forName("Counter", true, shared)));
    show("loaded by four threads", seen);

    new Loader("class public User, method public static run ()V, new Needed, return") {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        show("asked for", name);
        System.gc();
        return super.findClass(name);
      }
    }.report("User.run");
  }

  static void definitions() throws Throwable {
    byte[] file = Assembler.assemble("class linking/Made, constructor").get("linking.Made");
    Class<?> hidden =
        MethodHandles.lookup().defineHiddenClass(file, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
    show("hidden", hidden.isHidden(), hidden.getName().startsWith("linking.Made/"), hidden.getNestHost());
    outcome("hidden by name", () -> Class.forName("linking.Made"));
    show("defined", MethodHandles.lookup().defineClass(file) == Class.forName("linking.Made"));

    URL classes = ClassLoaders.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader isolated = new URLClassLoader(new URL[] {classes}, null)) {
      Class<?> twin = isolated.loadClass(ClassLoaders.class.getName());
      show("twin", twin, twin == ClassLoaders.class, twin.getPackageName());
    }
  }

  static void image() throws Exception {
    for (Class<?> type : new Class<?>[] {int.class, Object.class, String[].class, java.sql.Date.class, Loader.class}) {
      ClassLoader loader = type.getClassLoader();
      show(type.getName(), loader == null ? "boot" : loader.getName(), type.getModule().getName());
    }
    show("exports", Object.class.getModule().isExported("java.lang"), Object.class.getModule().isOpen("java.lang"));
    try (DataInputStream in = new DataInputStream(Object.class.getResourceAsStream("Object.class"))) {
      show("resource", Object.class.getResource("Object.class"), Integer.toHexString(in.readInt()));
    }
    Path object = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/java/lang/Object.class");
    show("jrt", Files.size(object) == Files.readAllBytes(object).length, Files.isDirectory(object.getParent()));
  }

  public static void main(String[] args) throws Throwable {
    nameSpaces();
    definitions();
    image();
  }
}
