// options: -Dcolour=indigo -Dempty
// arguments: plain "two words" "" ünï -Dnot=option
// stdin: first line\n2 3\nno line end
package library;

import static support.Check.show;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Instant;

/** What a program learns from outside: arguments, properties, environment, standard input and clocks. */
public class Surroundings {
  public static void main(String[] args) throws IOException {
    show("arguments", args.length, args);
    for (String name : new String[] {"colour", "empty", "not", "java.home", "java.version", "java.class.version",
             "java.vm.specification.version", "file.encoding", "os.name", "path.separator"}) {
      show(name, System.getProperty(name));
    }
    show("kind of VM", System.getProperty("java.vm.name").endsWith(" 64-Bit Server VM"));
    show("environment", System.getenv("LC_ALL"));
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    show("input", in.readLine(), in.readLine(), in.readLine(), in.readLine());
    long before = System.nanoTime();
    show("clocks", System.nanoTime() >= before, Instant.now().getEpochSecond() > 1_600_000_000,
        System.currentTimeMillis() > 1_600_000_000_000L);
    Runtime runtime = Runtime.getRuntime();
    show("runtime", runtime.availableProcessors() > 0, runtime.freeMemory() <= runtime.totalMemory(),
        runtime.totalMemory() <= runtime.maxMemory());
  }
}
