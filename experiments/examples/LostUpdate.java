/** A bug that an ordinary run almost never shows, for {@code heddle explore} to find. */
public class LostUpdate {
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        if (count != 2) throw new AssertionError("count is " + count);
    }
}
