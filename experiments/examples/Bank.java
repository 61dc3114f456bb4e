import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.Phaser;

/**
 * Thousands of tellers move money between accounts under locks. Their receipts soon become garbage, so the heap is
 * collected while they work. Arguments: the number of tellers, and the transfers that each makes.
 */
public class Bank {
  static final int ACCOUNTS = 100;
  static final long OPENING_BALANCE = 1_000;
  static final int RECEIPT_BYTES = 4_096;

  static final class Account {
    final int number;
    long balance = OPENING_BALANCE;
    byte[] lastReceipt;

    Account(int number) {
      this.number = number;
    }
  }

  /** Locks the lower-numbered account first, so that two opposite transfers cannot deadlock. */
  static void transfer(Account from, Account to, long amount) {
    synchronized (from.number < to.number ? from : to) {
      synchronized (from.number < to.number ? to : from) {
        long moved = Math.min(amount, from.balance);
        from.balance -= moved;
        to.lastReceipt = new byte[RECEIPT_BYTES];
        to.balance += moved;
      }
    }
  }

  static final class Teller extends Thread {
    private final Account[] accounts;
    private final int transfers;
    private final Phaser opening;
    private final SplittableRandom random;

    Teller(int number, Account[] accounts, int transfers, Phaser opening) {
      super("teller-" + number);
      this.accounts = accounts;
      this.transfers = transfers;
      this.opening = opening;
      this.random = new SplittableRandom(number);
    }

    @Override
    public void run() {
      opening.awaitAdvance(0);
      for (int i = 0; i < transfers; i++) {
        transfer(accounts[random.nextInt(ACCOUNTS)], accounts[random.nextInt(ACCOUNTS)], random.nextInt(100));
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Teller[] tellers = new Teller[args.length > 0 ? Integer.parseInt(args[0]) : 3_000];
    int transfers = args.length > 1 ? Integer.parseInt(args[1]) : 100;
    Account[] accounts = new Account[ACCOUNTS];
    Arrays.setAll(accounts, Account::new);

    Phaser opening = new Phaser(1);
    for (int i = 0; i < tellers.length; i++) {
      tellers[i] = new Teller(i, accounts, transfers, opening);
      tellers[i].start();
    }
    opening.arrive();
    for (Teller teller : tellers) teller.join();

    long total = 0;
    for (Account account : accounts) total += account.balance;
    if (total != ACCOUNTS * OPENING_BALANCE) throw new AssertionError("the books do not balance: " + total);
    System.out.println(tellers.length + " tellers made " + (long) tellers.length * transfers + " transfers, and the "
        + "bank still holds " + total);
  }
}
