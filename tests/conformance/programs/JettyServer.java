import java.io.IOException;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.AbstractHandler;

/** Serves a short page on a free loopback port, which it prints. The page /collect also collects the heap. */
public class JettyServer extends AbstractHandler {
  @Override
  public void handle(String target, Request base, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (target.equals("/collect")) System.gc();
    response.setContentType("text/plain; charset=utf-8");
    response.getWriter().println(request.getMethod() + " " + target + " from port " + request.getRemotePort());
    base.setHandled(true);
  }

  public static void main(String[] arguments) throws Exception {
    Server server = new Server();
    ServerConnector connector = new ServerConnector(server);
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(2048);
    server.addConnector(connector);
    server.setHandler(new JettyServer());
    server.start();
    System.out.println(connector.getLocalPort());
    server.join();
  }
}
