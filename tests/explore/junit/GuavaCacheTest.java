import static org.junit.Assert.assertEquals;

import com.google.common.cache.*;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.Test;

public class GuavaCacheTest {
    @Test
    public void loadsOnce() throws Exception {
        AtomicInteger loads = new AtomicInteger();
        LoadingCache<String, Integer> cache = CacheBuilder.newBuilder()
                .maximumSize(10)
                .expireAfterWrite(1, TimeUnit.MINUTES)
                .build(CacheLoader.from(key -> loads.incrementAndGet()));
        Corpus.Body get = () -> assertEquals(1, (int) cache.get("key"));
        Corpus.together(get, get, get);
        assertEquals(1, loads.get());
    }
}
