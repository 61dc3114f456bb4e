/** Runs a task on several threads and waits for all of them. A failure ends the process. */
final class Team {
  interface Task {
    void run(int member) throws Exception;
  }

  private Team() {}

  static void run(int size, Task task) throws InterruptedException {
    Thread[] threads = new Thread[size];
    for (int i = 0; i < size; i++) {
      int member = i;
      threads[i] = new Thread(() -> {
        try {
          task.run(member);
        } catch (Exception e) {
          e.printStackTrace();
          System.exit(1);
        }
      }, "member");
      threads[i].start();
    }
    for (Thread thread : threads) thread.join();
  }
}
