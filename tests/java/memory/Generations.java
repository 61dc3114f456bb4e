// options: -Xmn1m
package memory;

import static support.Check.churn;
import static support.Check.joinAll;
import static support.Check.show;
import static support.Check.startUntil;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Young objects that only something old holds: a field, an element, a table of the VM, or a parked thread. */
public class Generations {
  static Object shared;
  Object field;
  Object reflected;

  static Object young(String name) {
    return new StringBuilder(name);
  }

  static void age() {
    churn(4096);
  }

  static void stores(int length) throws Exception {
    Generations holder = new Generations();
    Object[] array = new Object[length];
    CharSequence[] checked = new CharSequence[length];
    AtomicReferenceArray<Object> atomic = new AtomicReferenceArray<>(length);
    int last = length - 1;
    System.gc();
    // Each store has its collections to itself, or another's card could hide that it marked none.
    shared = young("static");
    age();
    holder.field = young("field");
    age();
    Generations.class.getDeclaredField("reflected").set(holder, young("reflected"));
    age();
    array[0] = young("element");
    System.arraycopy(new Object[] {young("copied")}, 0, array, last, 1);
    Array.set(array, length / 2, young("set"));
    System.arraycopy(new Object[] {young("checked")}, 0, checked, last, 1);
    atomic.compareAndSet(0, null, young("compared"));
    atomic.getAndSet(length / 2, young("swapped"));
    atomic.lazySet(last, young("released"));
    Object[] cloned = array.clone();
    age();
    show("fields", shared, holder.field, holder.reflected);
    show("elements", array[0], array[last], array[length / 2], checked[last], cloned[last]);
    show("atomics", atomic.get(0), atomic.get(length / 2), atomic.get(last));
  }

  static void internedStrings() {
    String[] kept = new String[3000];
    for (int i = 0; i < 3 * kept.length; i++) {
      String string = ("interned " + i).intern();
      if (i % 3 == 0) kept[i / 3] = string;
      if (i % 1000 == 0) churn(1024);
    }
    age();
    int same = 0;
    for (int i = 0; i < kept.length; i++) same += ("interned " + 3 * i).intern() == kept[i] ? 1 : 0;
    show("interned", same);
  }

  static void parkedThreads() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    String[] seen = new String[3];
    Thread[] threads = new Thread[seen.length];
    for (int i = 0; i < threads.length; i++) {
      int index = i;
      threads[i] = startUntil(Thread.State.WAITING, () -> {
        Object own = young("parked " + index);
        WeakReference<Object> weak = new WeakReference<>(own);
        synchronized (own) {
          own.wait(1);
          release.await();
          own.notify();
        }
        seen[index] = own + " " + (weak.get() == own);
      });
      churn(1024);
    }
    age();
    release.countDown();
    joinAll(threads);
    show("threads", Arrays.toString(seen));
  }

  public static void main(String[] args) throws Exception {
    stores(1000);
    stores(100_000);
    internedStrings();
    parkedThreads();
  }
}
