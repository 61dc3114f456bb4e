import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.experimental.ParallelComputer;
import org.junit.runner.Computer;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Usage: JUnit4Runner serial|parallel CLASS... */
public class JUnit4Runner extends RunListener {
  private final Verdicts verdicts = new Verdicts();
  private final Map<Description, Throwable> failures = new ConcurrentHashMap<>();

  @Override
  public void testFailure(Failure failure) {
    failures.putIfAbsent(failure.getDescription(), failure.getException());
  }

  @Override
  public void testFinished(Description test) {
    verdicts.print(test.getDisplayName(), failures.remove(test));
  }

  public static void main(String[] arguments) throws Exception {
    Class<?>[] classes = new Class<?>[arguments.length - 1];
    for (int i = 0; i < classes.length; i++) classes[i] = Class.forName(arguments[i + 1]);
    JUnit4Runner listener = new JUnit4Runner();
    JUnitCore core = new JUnitCore();
    core.addListener(listener);
    core.run(arguments[0].equals("parallel") ? ParallelComputer.classes() : Computer.serial(), classes);
    // What is left failed outside any test, in setting a class up.
    listener.failures.keySet().forEach(listener::testFinished);
    System.exit(0);
  }
}
