package reflection;

import static support.Check.outcome;

import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.Permission;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import support.Check;

/** The protection domains that AccessController finds on the stack. From JDK 24 on it refuses everything. */
@SuppressWarnings("removal")
public class AccessContexts {
  /** The application's class loader grants it. */
  static final Permission EXIT = new RuntimePermission("exitVM");

  static Object check(Permission permission) {
    AccessController.checkPermission(permission);
    return "granted";
  }

  public static class Inspector extends SecurityManager {
    public Class<?>[] classes() {
      return getClassContext();
    }
  }

  public static void main(String[] args) throws Exception {
    AccessControlContext powerless = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, null)});
    PrivilegedAction<Object> exit = () -> check(EXIT);
    Check.show("classes", Inspector.class.getMethod("classes").invoke(new Inspector()));
    outcome("granted to the application", () -> check(EXIT));
    outcome("not granted", () -> check(new RuntimePermission("other")));
    outcome("restricted", () -> AccessController.doPrivileged(exit, powerless));
    PrivilegedAction<Object> privileged = () -> AccessController.doPrivileged(exit);
    outcome("privileged again", () -> AccessController.doPrivileged(privileged, powerless));
    PrivilegedAction<Thread> start = () -> Check.start("heir", () -> outcome("inherited", () -> check(EXIT)));
    AccessController.doPrivileged(start, powerless).join();
  }
}
