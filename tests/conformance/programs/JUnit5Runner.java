import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Usage: JUnit5Runner PACKAGE... */
public class JUnit5Runner implements TestExecutionListener {
  private final Verdicts verdicts = new Verdicts();

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
    if (failed || test.isTest()) verdicts.print(test.getUniqueId(), failed ? result.getThrowable().get() : null);
  }

  public static void main(String[] packages) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    for (String name : packages) request.selectors(DiscoverySelectors.selectPackage(name));
    LauncherFactory.create().execute(request.build(), new JUnit5Runner());
  }
}
