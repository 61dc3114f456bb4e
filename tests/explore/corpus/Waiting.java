// Wake-ups that are lost, spurious or given to the wrong thread, and loops that never end.

import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

// expect: deadlock
class LostNotify extends Corpus {
    static volatile boolean ready;

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        together(() -> guarded(lock, () -> {
            while (!ready) {
                synchronized (lock) { lock.wait(); }
            }
        }), () -> {
            synchronized (lock) {
                ready = true;
                lock.notify();
            }
        });
    }
}

// expect: deadlock
class WrongWaiter extends Corpus {
    boolean full;

    synchronized void flip(boolean from) throws InterruptedException {
        while (full != from) wait();
        full = !from;
        if (FIXED) notifyAll();
        else notify();
    }

    public static void main(String[] args) throws Exception {
        WrongWaiter slot = new WrongWaiter();
        Body put = () -> slot.flip(false), take = () -> slot.flip(true);
        together(put, put, take, take);
    }
}

// expect: uncaught java.lang.AssertionError
class SpuriousWait extends Corpus {
    static boolean ready;

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        together(() -> {
            synchronized (lock) {
                if (!ready) lock.wait();
                while (FIXED && !ready) lock.wait();
                check(ready);
            }
        }, () -> {
            synchronized (lock) {
                ready = true;
                lock.notifyAll();
            }
        });
    }
}

// expect: uncaught java.lang.AssertionError
class SpuriousPark extends Corpus {
    static volatile boolean ready;

    public static void main(String[] args) throws Exception {
        Thread waiter = start(() -> {
            do LockSupport.park();
            while (FIXED && !ready);
            check(ready);
        });
        ready = true;
        LockSupport.unpark(waiter);
    }
}

// expect: uncaught java.lang.AssertionError
class StolenSignal extends Corpus {
    static final Lock lock = new ReentrantLock();
    static final Condition available = lock.newCondition();
    static int items;

    static void take() throws InterruptedException {
        lock.lock();
        if (items == 0) available.await();
        while (FIXED && items == 0) available.await();
        int left = --items;
        lock.unlock();
        check(left >= 0);
    }

    public static void main(String[] args) throws Exception {
        together(StolenSignal::take, StolenSignal::take, () -> {
            for (int i = 0; i < 2; i++) {
                lock.lock();
                items++;
                available.signal();
                lock.unlock();
            }
        });
    }
}

// expect: deadlock
class SwallowedInterrupt extends Corpus {
    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Thread worker = start(() -> {
            if (Thread.interrupted() && FIXED) return;
            synchronized (lock) {
                try {
                    while (true) lock.wait();
                } catch (InterruptedException stop) {
                    // The way out.
                }
            }
        });
        Thread.yield();
        worker.interrupt();
        worker.join();
    }
}

// expect: no progress
class SpinForEver extends Corpus {
    static volatile int arrived;

    public static void main(String[] args) throws Exception {
        Body meet = () -> {
            guarded(SpinForEver.class, () -> arrived++);
            while (arrived < 2) Thread.onSpinWait();
        };
        together(meet, meet);
    }
}

// expect: no progress
class BothGiveWay extends Corpus {
    static final AtomicBoolean[] wants = {new AtomicBoolean(), new AtomicBoolean()};
    static final AtomicLong attempts = new AtomicLong();

    static void enter(int self) {
        wants[self].set(true);
        while (wants[1 - self].get()) {
            attempts.incrementAndGet();
            if (FIXED && self == 1) wants[self].set(false);
        }
        wants[self].set(false);
    }

    public static void main(String[] args) throws Exception {
        together(() -> enter(0), () -> enter(1));
    }
}

// expect: deadlock
class CrowdedBuffer extends Corpus {
    int size;

    synchronized void put() throws InterruptedException {
        while (size == 3) wait();
        size++;
        signal();
    }

    synchronized void take() throws InterruptedException {
        while (size == 0) wait();
        size--;
        signal();
    }

    void signal() {
        if (FIXED) notifyAll();
        else notify();
    }

    public static void main(String[] args) throws Exception {
        CrowdedBuffer buffer = new CrowdedBuffer();
        Body producer = () -> {
            for (int i = 0; i < 10; i++) buffer.put();
        };
        Body consumer = () -> {
            for (int i = 0; i < 10; i++) buffer.take();
        };
        together(producer, consumer, producer, consumer, producer, consumer, producer, consumer);
    }
}
