package memory;

import static support.Check.await;
import static support.Check.show;
import static support.Check.start;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** Soft, weak and phantom references, their queues, and WeakHashMap. */
public class References {
  static Object strong;

  static class Labelled extends WeakReference<Object> {
    final StringBuilder label = new StringBuilder("a subclass's field is strong");

    Labelled(Object referent, ReferenceQueue<Object> queue) { super(referent, queue); }
  }

  public static void main(String[] args) throws Exception {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    strong = new StringBuilder("referent");
    Labelled weak = new Labelled(strong, queue);
    Reference<Object> unqueued = new WeakReference<>(strong);
    Reference<Object> phantom = new PhantomReference<>(strong, queue);
    Reference<Object> cleared = new WeakReference<>(strong, queue);
    Reference<Object> soft = new SoftReference<>(strong);
    cleared.clear();
    System.gc();
    show("strongly reachable", weak.get() == strong, phantom.get(), phantom.refersTo(strong), queue.poll());

    strong = null;
    System.gc();
    show("softly reachable", soft.get(), weak.get(), phantom.refersTo(null), queue.poll());

    soft.clear();
    System.gc();
    show("unreachable", weak.get(), unqueued.get(), phantom.refersTo(null), weak.label);
    show("queued", Set.of(queue.remove(), queue.remove()).equals(Set.of(weak, phantom)), queue.remove(1));
    show("by hand", weak.enqueue(), cleared.enqueue(), queue.poll() == cleared);

    Reference<Reference<Object>> outer = new SoftReference<>(new WeakReference<>(new Object()));
    Reference<Object> literal = new WeakReference<>("a literal");
    Reference<Object> interned = new WeakReference<>(Long.toString(987654321987L).intern());
    System.gc();
    show("weak behind soft", outer.get().get());
    show("strings", literal.get(), interned.get());

    List<Reference<Object>> many = new ArrayList<>();
    Map<Object, Integer> map = new WeakHashMap<>();
    Object[] kept = new Object[1000];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = new Object();
      many.add(new WeakReference<>(kept[i], queue));
      map.put(kept[i], i);
    }
    Arrays.fill(kept, 10, kept.length, null);
    System.gc();
    for (int i = 10; i < kept.length; i++) queue.remove();
    await(() -> map.size() == 10);
    show("many", map.get(kept[9]), many.get(9).get() == kept[9], many.get(10).get(), queue.poll());

    Reference<Thread> ended = new WeakReference<>(start("short-lived", () -> {}));
    while (!ended.refersTo(null)) {
      Thread.yield();
      System.gc();
    }
    System.out.println("an ended thread is collected");
  }
}
