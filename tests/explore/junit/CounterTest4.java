import static org.junit.Assert.assertEquals;

import org.junit.*;

public class CounterTest4 {
    int count;

    @Before
    public void setUp() {
        count = 10;
    }

    @Test(timeout = 1000)
    public void locked() throws Exception {
        Corpus.Body increment = () -> {
            synchronized (this) { count++; }
        };
        Corpus.together(increment, increment);
        assertEquals(12, count);
    }

    @Test
    public void racy() throws Exception {
        Corpus.together(() -> count++, () -> count++);
        assertEquals(12, count);
    }
}
