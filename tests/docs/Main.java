/** The program that the manual's commands call Main. Its jar has it in the package com.example. */
public class Main {
  static int count;

  static synchronized void add() {
    count++;
  }

  public static void main(String[] args) throws InterruptedException {
    Thread other = new Thread(Main::add);
    other.start();
    add();
    other.join();
    System.out.println(count);
  }
}
