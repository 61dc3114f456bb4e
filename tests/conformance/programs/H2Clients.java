import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.h2.tools.Server;

/**
 * Sixteen clients each make as many transfers between accounts as the argument says: in memory, and then in a file
 * behind H2's server. Transfers commute, so the totals do not depend on the schedule.
 */
public class H2Clients {
  private static final int CLIENTS = 16;
  private static final int ACCOUNTS = 100;
  private static final String SETTINGS = ";DEFAULT_LOCK_TIMEOUT=600000;LOCK_TIMEOUT=600000";

  public static void main(String[] arguments) throws Exception {
    int transfers = Integer.parseInt(arguments[0]);
    exercise("memory", "jdbc:h2:mem:bank" + SETTINGS, transfers);
    Server server = Server.createTcpServer("-tcpPort", "0", "-ifNotExists", "-baseDir", ".").start();
    exercise("server", "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/bank" + SETTINGS, transfers);
    server.stop();
    try (Connection reopened = DriverManager.getConnection("jdbc:h2:./bank")) {
      report("reopened", reopened);
    }
  }

  private static void exercise(String label, String url, int transfers) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(CLIENTS);
    try (Connection owner = DriverManager.getConnection(url); Statement statement = owner.createStatement()) {
      statement.execute("create table account(id int primary key, balance decimal(12, 2))");
      statement.execute("insert into account select x - 1, 1000 from system_range(1, " + ACCOUNTS + ")");
      statement.execute("create table history(id identity, client int, payer int references account, cents int)");
      List<Callable<Void>> clients = new ArrayList<>();
      for (int i = 0; i < CLIENTS; i++) {
        int client = i;
        clients.add(() -> transfer(url, client, transfers));
      }
      for (Future<Void> result : pool.invokeAll(clients)) result.get();
      report(label, owner);
    } finally {
      pool.shutdown();
    }
  }

  private static Void transfer(String url, int client, int count) throws SQLException {
    Random random = new Random(client);
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement add =
            connection.prepareStatement("update account set balance = balance + 0.01 * cast(? as int) where id = ?");
        PreparedStatement log = connection.prepareStatement("insert into history values (default, ?, ?, ?)")) {
      connection.setAutoCommit(false);
      for (int i = 0; i < count; i++) {
        int payer = random.nextInt(ACCOUNTS - 1);
        int cents = random.nextInt(10_000);
        // Every client locks the lower account first, so there is no deadlock.
        update(add, -cents, payer);
        update(add, cents, payer + 1 + random.nextInt(ACCOUNTS - 1 - payer));
        update(log, client, payer, cents);
        if (i % 10 == 9) {
          connection.rollback();
        } else {
          connection.commit();
        }
      }
    }
    return null;
  }

  private static void update(PreparedStatement statement, int... values) throws SQLException {
    for (int i = 0; i < values.length; i++) statement.setInt(i + 1, values[i]);
    statement.executeUpdate();
  }

  private static void report(String label, Connection connection) throws SQLException {
    String[][] queries = {
      {"total", "select sum(balance) from account"},
      {"balances", "select balance from account order by id"},
      {"clients", "select count(*) || '/' || sum(cents) from history group by client order by client"},
      {"join", "select sum(balance * cents) from account join history on account.id = payer"},
      {"ranks", "select rank() over (order by balance) from account order by id"},
    };
    for (String[] query : queries) {
      List<String> values = new ArrayList<>();
      try (Statement statement = connection.createStatement(); ResultSet rows = statement.executeQuery(query[1])) {
        while (rows.next()) values.add(rows.getString(1));
      }
      System.out.println(label + " " + query[0] + ": " + values);
    }
  }
}
