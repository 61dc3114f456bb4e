import java.io.File;
import java.io.FileOutputStream;

/** Does what its arguments say, in order. */
public class Subject {
  public static void main(String[] args) throws Exception {
    for (String arg : args) {
      String value = arg.substring(arg.indexOf('=') + 1);
      if (arg.startsWith("print=")) {
        System.out.println("metric value " + value);
      } else if (arg.equals("cpus")) {
        System.out.println("metric cpus " + Runtime.getRuntime().availableProcessors());
      } else if (arg.startsWith("collect=")) {
        Thread.currentThread().setName(value);
        for (int i = 0; i < 3; i++) System.gc();
      } else if (arg.startsWith("log=")) {
        try (var log = new FileOutputStream("log", true)) {
          log.write((value + "\n").getBytes());
        }
      } else if (arg.startsWith("hang-if=") && new File(value).exists()) {
        try (var signal = new FileOutputStream(value)) {
          signal.write(Long.toString(ProcessHandle.current().pid()).getBytes());
        }
        Thread.sleep(Long.MAX_VALUE);
      } else if (arg.equals("hang")) {
        Thread.sleep(Long.MAX_VALUE);
      } else if (arg.startsWith("fail-if=") && new File(value).exists()) {
        throw new IllegalStateException("told to fail");
      }
    }
  }
}
