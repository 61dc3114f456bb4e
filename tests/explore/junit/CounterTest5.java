import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.*;

class CounterTest5 {
    int count;

    @BeforeEach
    void setUp() {
        count = 10;
    }

    @Test
    void locked(TestInfo info) throws Exception {
        Corpus.Body increment = () -> {
            synchronized (this) { count++; }
        };
        Corpus.together(increment, increment);
        assertEquals(12, count);
    }

    @Test
    void racy() throws Exception {
        Corpus.together(() -> count++, () -> count++);
        assertEquals(12, count);
    }
}
