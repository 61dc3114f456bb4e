package concurrent;

import static support.Check.inParallel;
import static support.Check.show;

import java.util.Collection;
import java.util.HashSet;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The concurrent maps, lists and queues, under several writers. */
public class SharedCollections {
  static final int ITEMS = 200;

  static void pipe(BlockingQueue<Integer> queue) throws InterruptedException {
    AtomicLong sum = new AtomicLong();
    inParallel(4, index -> {
      for (int i = 0; i < ITEMS; i++) {
        if (index < 2) {
          queue.put(index * ITEMS + i);
        } else {
          sum.addAndGet(queue.take());
        }
      }
    });
    show(queue.getClass().getSimpleName(), sum, queue.poll(1, TimeUnit.MILLISECONDS));
  }

  static void count(ConcurrentMap<Long, Integer> map) throws InterruptedException {
    inParallel(4, index -> {
      for (long i = 0; i < ITEMS; i++) {
        map.merge(i, 1, Integer::sum);
        map.merge(i << 32 | i, 1, Integer::sum); // These all hash to 0, so their bin becomes a tree.
        map.remove(-1L - index);
        map.putIfAbsent(-1L - index, 0);
      }
    });
    show(map.getClass().getSimpleName(), map.size(), map.hashCode(), map.get(0L));
  }

  static void fill(Collection<Integer> collection) throws InterruptedException {
    inParallel(4, index -> {
      for (int i = 0; i < 50; i++) {
        collection.add(index * 50 + i);
        if (i % 2 == 1) collection.remove(index * 50 + i - 1);
      }
    });
    show(collection.getClass().getSimpleName(), collection.size(), new HashSet<>(collection).hashCode());
  }

  public static void main(String[] args) throws Exception {
    pipe(new ArrayBlockingQueue<>(4));
    pipe(new LinkedBlockingQueue<>(4));
    pipe(new LinkedBlockingDeque<>(4));
    pipe(new PriorityBlockingQueue<>());
    pipe(new LinkedTransferQueue<>());
    pipe(new SynchronousQueue<>());
    pipe(new SynchronousQueue<>(true));
    count(new ConcurrentHashMap<>());
    count(new ConcurrentSkipListMap<>());
    fill(new ConcurrentLinkedQueue<>());
    fill(new ConcurrentLinkedDeque<>());
    fill(new CopyOnWriteArrayList<>());
    fill(new Vector<>());
  }
}
