import static org.junit.Assert.*;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.pool2.*;
import org.apache.commons.pool2.impl.*;
import org.junit.Test;

public class PoolTest {
    static class Flags extends BasePooledObjectFactory<AtomicBoolean> {
        @Override
        public AtomicBoolean create() {
            return new AtomicBoolean();
        }

        @Override
        public PooledObject<AtomicBoolean> wrap(AtomicBoolean flag) {
            return new DefaultPooledObject<>(flag);
        }
    }

    @Test
    public void lendsEachToOneThread() throws Exception {
        try (GenericObjectPool<AtomicBoolean> pool = new GenericObjectPool<>(new Flags())) {
            pool.setMaxTotal(2);
            Corpus.Body use = () -> {
                AtomicBoolean isLent = pool.borrowObject(60_000);
                assertFalse(isLent.getAndSet(true));
                isLent.set(false);
                pool.returnObject(isLent);
            };
            Corpus.together(use, use, use);
            assertEquals(0, pool.getNumActive());
            assertTrue(pool.getCreatedCount() <= 2);
        }
    }
}
