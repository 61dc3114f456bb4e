// release: 7
package language;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Version 51 class files: accessors in place of nestmates, invokespecial for private calls, no lambdas. */
public class ReleaseSeven {
  private long total = 40;

  private ReleaseSeven() {}

  private String describe(String prefix) {
    return prefix + total;
  }

  private class Adder implements Callable<String>, AutoCloseable {
    @Override
    public String call() {
      total += 2;
      return describe("total ");
    }

    @Override
    public void close() throws IOException {
      throw new IOException("closing");
    }
  }

  public static void main(String[] args) throws Throwable {
    ReleaseSeven outer = new ReleaseSeven();
    try (Adder adder = outer.new Adder()) {
      FutureTask<String> task = new FutureTask<>(adder);
      new Thread(task).start();
      switch (task.get()) {
        case "total 42": throw new IllegalStateException("matched");
        default: System.out.println("no match");
      }
    } catch (IllegalStateException | IOException e) {
      System.out.println(e + " " + Arrays.toString(e.getSuppressed()));
    }
    MethodType type = MethodType.methodType(String.class, String.class);
    MethodHandle describe = MethodHandles.lookup().findVirtual(ReleaseSeven.class, "describe", type);
    System.out.println((String) describe.invokeExact(outer, "by handle "));
  }
}
