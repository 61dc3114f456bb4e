/// Each program of the corpus has a bug, and with -Dfixed=true it is its own corrected twin.
class Corpus {
    static final boolean FIXED = Boolean.getBoolean("fixed");

    interface Body {
        void run() throws Exception;
    }

    static Thread start(Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        thread.start();
        return thread;
    }

    static void together(Body... bodies) throws InterruptedException {
        Thread[] threads = new Thread[bodies.length];
        for (int i = 0; i < bodies.length; i++) threads[i] = start(bodies[i]);
        for (Thread thread : threads) thread.join();
    }

    /// The twin holds the lock for the body.
    static void guarded(Object lock, Body body) throws Exception {
        if (!FIXED) {
            body.run();
            return;
        }
        synchronized (lock) {
            body.run();
        }
    }

    static void check(boolean condition) {
        if (!condition) throw new AssertionError();
    }
}
