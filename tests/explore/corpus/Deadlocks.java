// Cycles of monitors, locks, class initialisers and tasks.

import java.util.concurrent.*;
import java.util.concurrent.locks.*;

// expect: deadlock
class LockOrder extends Corpus {
    static void both(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {}
        }
    }

    public static void main(String[] args) throws Exception {
        Object a = new Object(), b = new Object();
        together(() -> both(a, b), () -> both(FIXED ? a : b, FIXED ? b : a));
    }
}

// expect: deadlock
class Philosophers extends Corpus {
    public static void main(String[] args) throws Exception {
        Lock[] forks = new Lock[5];
        Body[] diners = new Body[forks.length];
        for (int i = 0; i < forks.length; i++) {
            forks[i] = new ReentrantLock();
            int next = (i + 1) % forks.length;
            int first = FIXED ? Math.min(i, next) : i, second = i + next - first;
            diners[i] = () -> {
                forks[first].lock();
                forks[second].lock();
                forks[second].unlock();
                forks[first].unlock();
            };
        }
        together(diners);
    }
}

// expect: deadlock
class MonitorAndLock extends Corpus {
    public static void main(String[] args) throws Exception {
        Object monitor = new Object();
        ReadWriteLock lock = new ReentrantReadWriteLock();
        together(() -> {
            synchronized (monitor) {
                lock.writeLock().lock();
                lock.writeLock().unlock();
            }
        }, () -> guarded(monitor, () -> {
            lock.readLock().lock();
            synchronized (monitor) {}
            lock.readLock().unlock();
        }));
    }
}

// expect: deadlock
class InitialiserCycle extends Corpus {
    static class Left {
        static Object other = Right.other;
    }

    static class Right {
        static Object other = Left.other;
    }

    public static void main(String[] args) throws Exception {
        if (FIXED) new Left();
        together(Left::new, Right::new);
    }
}

// expect: deadlock
class InitialiserAndMonitor extends Corpus {
    static final Object registry = new Object();

    static class Plugin {
        static {
            synchronized (registry) {}
        }
    }

    public static void main(String[] args) throws Exception {
        together(Plugin::new, () -> {
            if (FIXED) new Plugin();
            synchronized (registry) {
                new Plugin();
            }
        });
    }
}

// expect: deadlock
class StarvedPool extends Corpus {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(FIXED ? 3 : 2);
        Body nested = () -> pool.submit(() -> pool.submit(() -> 1).get()).get();
        together(nested, nested);
        pool.shutdown();
    }
}

// expect: deadlock, while other threads go on
class PolledDeadlock extends Corpus {
    static void nest(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {}
        }
    }

    public static void main(String[] args) throws Exception {
        Object a = new Object();
        Object b = new Object();
        Thread first = start(() -> nest(a, b));
        Thread second = start(() -> nest(FIXED ? a : b, a));
        while (first.isAlive() || second.isAlive()) Thread.sleep(10);
    }
}
