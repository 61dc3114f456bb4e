import java.nio.file.*;

/// Loses an update, in a way that depends on a file.
public class ReadsFile extends Corpus {
    static int total;

    public static void main(String[] args) throws Exception {
        int amount = Integer.parseInt(Files.readString(Path.of("amount")));
        together(() -> total += amount, () -> total += amount);
        check(total == 2 * amount);
    }
}
