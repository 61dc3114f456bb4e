import java.util.logging.Logger;

/// A lost update in threads that are the first to use a logger.
class Logs extends Corpus {
    static int count;

    public static void main(String[] args) throws Exception {
        Body log = () -> {
            Logger.getLogger("logs").info("counting");
            guarded(Logs.class, () -> count++);
        };
        together(log, log);
        check(count == 2);
    }
}
