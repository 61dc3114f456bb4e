/** Serves requests that leave garbage, and keeps each one's session for a while. So not all objects die young. */
public class Sessions {
  static final long MEASURED_NS = 1_000_000_000;
  static final int OPEN_SESSIONS = 20_000;

  record Item(long price, Item next) {}

  record Session(long total, long[] history) {}

  static Session serve(long request) {
    Item basket = null;
    for (int i = 0; i < 12; i++) basket = new Item(request + i, basket);
    long total = 0;
    for (Item item = basket; item != null; item = item.next) total += item.price;
    return new Session(total, new long[8]);
  }

  public static void main(String[] args) {
    Session[] open = new Session[OPEN_SESSIONS];
    long start = System.nanoTime();
    long requests = 0;
    while (System.nanoTime() - start < MEASURED_NS) {
      for (int i = 0; i < OPEN_SESSIONS; i++) open[i] = serve(requests++);
    }
    long elapsed = System.nanoTime() - start;

    if (open[0].total != 12 * (requests - OPEN_SESSIONS) + 66) throw new AssertionError("a session was damaged");
    System.out.println("metric requests_per_s " + requests * 1e9 / elapsed);
  }
}
