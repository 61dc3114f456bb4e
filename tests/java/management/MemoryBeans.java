// options: -Xmx64m -XX:+UseSerialGC
package management;

import static support.Check.show;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** The memory beans agree with each other and follow what the program does, whatever pools the VM has. */
public class MemoryBeans {
  static final int BALLAST = 4 << 20;
  static byte[] ballast;

  static long heapTotal(Function<MemoryPoolMXBean, MemoryUsage> usage) {
    long total = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getType() == MemoryType.HEAP) total += usage.apply(pool).getUsed();
    }
    return total;
  }

  static long used(Map<String, MemoryUsage> pools) {
    return pools.values().stream().mapToLong(MemoryUsage::getUsed).sum();
  }

  public static void main(String[] args) throws Exception {
    boolean linked = true;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans()) {
        linked &= List.of(pool.getMemoryManagerNames()).contains(manager.getName())
            == List.of(manager.getMemoryPoolNames()).contains(pool.getName());
      }
    }
    show("pools and managers name each other", linked);
    show("metadata", ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0);

    ballast = new byte[BALLAST];
    System.gc();
    MemoryUsage held = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
    show("held", held.getUsed() > BALLAST, held.getMax() == Runtime.getRuntime().maxMemory(),
        heapTotal(MemoryPoolMXBean::getCollectionUsage) > BALLAST);
    ballast = null;
    System.gc();
    long freed = heapTotal(MemoryPoolMXBean::getUsage);
    long peak = heapTotal(MemoryPoolMXBean::getPeakUsage);
    ManagementFactory.getMemoryPoolMXBeans().forEach(MemoryPoolMXBean::resetPeakUsage);
    show("freed", freed < held.getUsed() - BALLAST / 2, peak > BALLAST, heapTotal(MemoryPoolMXBean::getPeakUsage) < peak);

    List<GarbageCollectorMXBean> collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
    CompletableFuture<GarbageCollectionNotificationInfo> requested = new CompletableFuture<>();
    for (GarbageCollectorMXBean collector : collectors) {
      ((NotificationEmitter) collector).addNotificationListener((notification, handback) -> {
        var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
        if (info.getGcCause().equals("System.gc()")) requested.complete(info);
      }, null, null);
    }
    System.gc();
    GcInfo info = requested.get().getGcInfo();
    show("announced", requested.get().getGcAction(), info.getId() >= 3, info.getDuration() >= 0,
        used(info.getMemoryUsageBeforeGc()) > 0, used(info.getMemoryUsageAfterGc()) > 0);
    for (GarbageCollectorMXBean collector : collectors) {
      if (!collector.getName().equals(requested.get().getGcName())) continue;
      show("collector", collector.getCollectionCount() >= info.getId(), collector.getCollectionTime() >= 0,
          collector.getLastGcInfo().getId() >= info.getId());
    }
  }
}
