// options: -Djava.rmi.server.hostname=127.0.0.1
// stress: 4m
package management;

import static support.Check.*;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.server.UnicastRemoteObject;
import java.util.Set;

/** RMI, which remote management runs on. Exporting an object starts a daemon that asks for collections. */
public class RemoteAccess {
  public interface Doubler extends Remote {
    int twice(int value) throws RemoteException;
  }

  public static void main(String[] arguments) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> show("uncaught", thread.getName(), thrown));
    Doubler doubler = value -> 2 * value;
    Doubler stub = (Doubler) UnicastRemoteObject.exportObject(doubler, 0, null,
        port -> new ServerSocket(port, 1, InetAddress.getLoopbackAddress()));
    show("call", stub.twice(21));
    Set<Thread> threads = Thread.getAllStackTraces().keySet();
    awaitState(threads.stream().filter(thread -> thread.getName().equals("RMI GC Daemon")).findAny().get(), Thread.State.TIMED_WAITING);
    show("unexported", UnicastRemoteObject.unexportObject(doubler, true));
  }
}
