package memory;

import static support.Check.outcome;
import static support.Check.show;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Finalisers run once, may resurrect or throw, and come between weak and phantom references. Cleaners run too. */
public class Finalisers {
  static final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  static volatile Object held;

  static class Phoenix {
    final StringBuilder child = new StringBuilder("child intact");

    @Override
    protected void finalize() {
      held = this;
      events.add(child + " on " + Thread.currentThread().getName());
    }
  }

  static class Noisy implements Cloneable {
    Noisy(boolean fail) {
      if (fail) throw new IllegalStateException();
    }

    Object copy() throws CloneNotSupportedException { return clone(); }

    @Override
    protected void finalize() {
      events.add(getClass().getSimpleName());
      throw new IllegalStateException("ignored");
    }
  }

  static class Heir extends Noisy {
    Heir() { super(false); }
  }

  static void collectAndExpect(String label, int count) throws InterruptedException {
    System.gc();
    for (int i = 0; i < count; i++) show(label, events.take());
  }

  static void resurrection() throws InterruptedException {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    held = new Phoenix();
    Reference<Object> weak = new WeakReference<>(held);
    Reference<Object> phantom = new PhantomReference<>(held, queue);
    held = null;
    collectAndExpect("finalised", 1);
    show("resurrected", held != null, weak.get(), phantom.refersTo(held));
    held = null;
    // The finaliser thread may still have the object on its stack.
    while (!phantom.refersTo(null)) {
      Thread.yield();
      System.gc();
    }
    show("dead the second time", queue.remove() == phantom, events.poll(), held);
  }

  public static void main(String[] args) throws Exception {
    resurrection();
    new Heir();
    collectAndExpect("inherited", 1);
    new Noisy(false).copy();
    collectAndExpect("original and clone", 2);
    outcome("failed constructor", () -> new Noisy(true));
    collectAndExpect("half made", 1);
    Heir.class.getDeclaredConstructor().newInstance();
    collectAndExpect("made by reflection", 1);

    Cleaner cleaner = Cleaner.create();
    held = new Object();
    cleaner.register(held, () -> events.add("by the collector"));
    Cleaner.Cleanable early = cleaner.register(held, () -> events.add("by hand"));
    early.clean();
    early.clean();
    collectAndExpect("cleaned", 1);
    held = null;
    collectAndExpect("cleaned", 1);
    show("nothing more", events.poll());
  }
}
