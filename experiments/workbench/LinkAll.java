import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Has the VM verify each class in a folder, and prints whether it passed. Arguments: the folder, then other jars. */
public class LinkAll {
  public static void main(String[] arguments) throws Exception {
    URL[] path = new URL[arguments.length];
    for (int i = 0; i < path.length; i++) path[i] = Path.of(arguments[i]).toUri().toURL();
    ClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
    Path folder = Path.of(arguments[0]);
    for (Path file : Files.walk(folder).filter(f -> f.toString().endsWith(".class")).sorted().toList()) {
      String name = folder.relativize(file).toString().replaceFirst("\\.class$", "").replace('/', '.');
      try {
        Class.forName(name, false, loader).getDeclaredConstructors(); // Links it, and runs none of it.
        System.out.println(name + " linked");
      } catch (LinkageError | ClassNotFoundException | SecurityException error) {
        System.out.println(name + " " + error.getClass().getSimpleName());
      }
    }
  }
}
