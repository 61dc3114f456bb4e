// options: -Dmarker=value -Xmx64m
// stress: 2m
package management;

import static support.Check.outcome;
import static support.Check.show;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.util.List;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** The runtime, class-loading and operating-system beans, and the server that publishes them all. */
public class RuntimeBeans {
  static class LoadedLate {}

  public static void main(String[] args) throws Exception {
    RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
    show("runtime", runtime.getInputArguments().containsAll(List.of("-Dmarker=value", "-Xmx64m")),
        runtime.getPid() == ProcessHandle.current().pid(), runtime.getUptime() >= 0,
        runtime.getStartTime() <= System.currentTimeMillis(), runtime.getStartTime() == runtime.getStartTime());

    ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    long before = classes.getTotalLoadedClassCount();
    new LoadedLate();
    show("classes", classes.getTotalLoadedClassCount() > before, classes.getLoadedClassCount() > 100, classes.isVerbose());

    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    show("system", system.getName(), system.getAvailableProcessors() == Runtime.getRuntime().availableProcessors(),
        system.getTotalMemorySize() > 0, system.getOpenFileDescriptorCount() >= 3, system.getProcessCpuTime() >= 0,
        system.getSystemLoadAverage() >= 0);
    var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    outcome("unknown flag", () -> diagnostics.getVMOption("None"));
    for (String flag : List.of("UseCompressedOops", "UseCompressedClassPointers", "ObjectAlignmentInBytes")) {
      show(flag, diagnostics.getVMOption(flag).getValue(), diagnostics.getVMOption(flag).isWriteable());
    }
    show("flags", Long.parseLong(diagnostics.getVMOption("MaxHeapSize").getValue()) >= Runtime.getRuntime().maxMemory(),
        diagnostics.getDiagnosticOptions().stream().allMatch(option -> option.isWriteable()));

    var compiler = ManagementFactory.getCompilationMXBean();
    show("compiler", (compiler == null) == System.getProperty("java.vm.info").startsWith("interpreted"),
        compiler == null || !compiler.isCompilationTimeMonitoringSupported() || compiler.getTotalCompilationTime() >= 0);

    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    show("through the server", server.getAttribute(new ObjectName("java.lang:type=Memory"), "HeapMemoryUsage").getClass(),
        server.getAttribute(new ObjectName("java.lang:type=Threading"), "SynchronizerUsageSupported"));
  }
}
