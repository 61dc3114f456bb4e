package threads;

import static support.Check.churn;
import static support.Check.inParallel;
import static support.Check.joinAll;
import static support.Check.outcome;
import static support.Check.show;

import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;

/** Thread locals, groups, names, priorities and handlers of uncaught exceptions. */
public class LocalsAndGroups {
  static final ThreadLocal<int[]> own = ThreadLocal.withInitial(() -> new int[1]);
  static final InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();

  static void fail() {
    throw new IllegalStateException(Thread.currentThread().getName());
  }

  static void runToEnd(Thread thread) throws InterruptedException {
    thread.start();
    thread.join();
  }

  public static void main(String[] args) throws Exception {
    inherited.set("from main");
    String[] seen = new String[6];
    inParallel(seen.length, index -> {
      Thread self = Thread.currentThread();
      for (int i = 0; i < 100; i++) {
        own.get()[0] += index;
        churn(2);
        Thread.yield();
      }
      seen[index] = own.get()[0] + " " + inherited.get() + " " + (self == Thread.currentThread());
    });
    show("locals", seen, own.get());

    ThreadGroup group = new ThreadGroup("weavers") {
      @Override
      public void uncaughtException(Thread thread, Throwable thrown) {
        show("group's handler", thrown, thread.isAlive());
        super.uncaughtException(thread, thrown);
      }
    };
    group.setMaxPriority(7);
    Thread[] members = new Thread[5];
    for (int i = 0; i < members.length; i++) {
      members[i] = new Thread(group, () -> {
        while (!Thread.interrupted()) LockSupport.park();
      });
      members[i].setPriority(4 + i);
      members[i].start();
    }
    members[1].setName("renamed");
    members[3].interrupt();
    members[3].join();
    Thread[] listed = new Thread[8];
    Set<String> names = new TreeSet<>();
    for (int i = group.enumerate(listed); i-- > 0; ) names.add(listed[i].toString().replaceFirst("#\\d+,", ""));
    show("group", group.activeCount(), names, group.getParent(), group.getParent().getParent());
    outcome("daemon too late", () -> members[0].setDaemon(true));
    group.interrupt();
    joinAll(members);
    show("emptied", group.activeCount());

    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> show("default handler", thrown));
    runToEnd(new Thread(group, LocalsAndGroups::fail, "in the group"));
    Thread handled = new Thread(LocalsAndGroups::fail, "handled");
    handled.setUncaughtExceptionHandler((thread, thrown) -> show("own handler", thrown));
    runToEnd(handled);
    Thread daemon = new Thread(() -> show("a daemon's child", new Thread().isDaemon(),
        Thread.currentThread().getContextClassLoader().getName()));
    daemon.setDaemon(true);
    runToEnd(daemon);
  }
}
