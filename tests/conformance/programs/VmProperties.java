import java.util.Map;
import java.util.concurrent.Callable;

/** Answers the questions that the tests' {@code @requires} tags ask about the VM. */
public class VmProperties implements Callable<Map<String, String>> {
  @Override
  public Map<String, String> call() {
    return Map.of("vm.flagless", "true", "vm.graal.enabled", "false", "vm.musl", "false");
  }
}
