/** Two threads compute, and one of them stops the world every few milliseconds. */
public class Safepoints {
  static volatile boolean done;

  public static void main(String[] args) throws InterruptedException {
    Team.run(2, member -> {
      if (member == 0) {
        for (int i = 0; i < 300; i++) {
          Scaling.scramble(i, 200_000);
          System.gc();
        }
        done = true;
      } else {
        while (!done) Scaling.scramble(member, 200_000);
      }
    });
  }
}
