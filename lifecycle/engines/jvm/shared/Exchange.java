package harness;

import java.net.http.HttpClient;
import java.util.HashMap;
import java.util.Map;

/** One HTTP request, and what on_socket.py must know about it. */
public final class Exchange {
  /**
   * On a reply: the provider would outlast the lab's read timeout. Repeat the request with the
   * header TIMED and a real timeout of this many milliseconds, which stands for the long one.
   */
  public static final String STALLS = "x-lab-stalls";

  public static final String TIMED = "x-lab-timed";

  private final Turn turn;
  private final int number;
  private long received = -1;
  private long acknowledged = -1;

  Exchange(Turn turn, int number) {
    this.turn = turn;
    this.number = number;
  }

  /** The JDK's client, which both frameworks use by default. */
  public static HttpClient.Builder client() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY);
  }

  public Map<String, String> headers() {
    var headers = new HashMap<String, String>();
    headers.put("x-lab-turn", String.valueOf(turn.index));
    headers.put("x-lab-exchange", String.valueOf(number));
    if (turn.paced()) {
      headers.put("x-lab-paced", "true");
    }
    return headers;
  }

  /** Counts bytes of the body that were handed to the framework. 0 says the headers were. */
  public void received(long bytes) {
    received = Math.max(received, 0) + bytes;
  }

  /** Lets the provider send what follows the bytes received so far. */
  public void acknowledge() {
    if (received > acknowledged) {
      acknowledged = received;
      Harness.send(Json.map("exchange", number, "bytes", received));
    }
  }
}
