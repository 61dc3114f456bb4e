package threads;

import static support.Check.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;

/** What a ThreadGroup reveals of its threads as they come and go. On JDK 17 the VM replaces those methods. */
@SuppressWarnings("removal")
public class GroupMembership {
  static final List<String> interrupted = new ArrayList<>();

  static class Member extends Thread {
    private final Semaphore leave = new Semaphore(0);

    Member(ThreadGroup group, String name) {
      super(group, name);
      start();
    }

    @Override public void run() { leave.acquireUninterruptibly(); }

    @Override public void interrupt() { interrupted.add(getName()); }

    /** From JDK 21 the usual text has the id, which depends on how many threads the VM has started for itself. */
    @Override public String toString() { return getName(); }

    void end() throws InterruptedException {
      leave.release();
      join();
    }
  }

  static String names(ThreadGroup group, int room, boolean recurse) {
    Thread[] found = new Thread[room];
    String[] names = new String[group.enumerate(found, recurse)];
    Arrays.setAll(names, i -> found[i].getName());
    return String.join(" ", names);
  }

  static void order() throws InterruptedException {
    ThreadGroup outer = new ThreadGroup("outer");
    ThreadGroup[] groups = {outer, new ThreadGroup(outer, "left"), new ThreadGroup(outer, "right")};
    List<Member> members = new ArrayList<>();
    Random random = new Random(1);
    for (int step = 0; step < 120 || !members.isEmpty(); step++) {
      if (members.isEmpty() || step < 120 && random.nextInt(5) < 3) {
        members.add(new Member(groups[random.nextInt(3)], "t" + step));
      } else {
        members.remove(random.nextInt(members.size())).end();
      }
      show("step", outer.activeCount(), names(outer, 99, true), names(outer, 3, false));
      if (step != 60) continue;
      outer.list();
      outer.interrupt();
      show("interrupted", interrupted);
    }
  }

  static void badArrays() throws InterruptedException {
    ThreadGroup group = new ThreadGroup("group");
    Member member = new Member(group, "member");
    outcome("null", () -> group.enumerate((Thread[]) null));
    attempt("empty", () -> group.enumerate(new Thread[0]));
    attempt("fitting type", () -> group.enumerate(new Member[1]));
    attempt("other type", () -> group.enumerate(new java.util.concurrent.ForkJoinWorkerThread[1]));
    member.end();
  }

  static void lastThread() throws InterruptedException {
    ThreadGroup group = new ThreadGroup("daemon");
    group.setDaemon(true);
    Member first = new Member(group, "first");
    Member second = new Member(group, "second");
    outcome("destroy while in use", () -> group.destroy());
    first.end();
    show("destroyed with one left", group.isDestroyed());
    // Later JDKs neither notify a group nor destroy it.
    if (Runtime.version().feature() == 17) {
      synchronized (group) {
        second.leave.release();
        while (group.activeCount() != 0) group.wait();
      }
    }
    second.end();
    show("destroyed with none left", group.isDestroyed(), names(group, 1, true));
  }

  static void startAfterDestroy() throws InterruptedException {
    ThreadGroup group = new ThreadGroup("gone");
    Thread late = new Thread(group, "late");
    group.destroy();
    outcome("start after destroy", () -> late.start());
    late.join();
  }

  public static void main(String[] args) throws Exception {
    show("main group", names(Thread.currentThread().getThreadGroup(), 9, true));
    order();
    badArrays();
    lastThread();
    startAfterDestroy();
  }
}
