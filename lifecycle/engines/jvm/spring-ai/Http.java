package harness;

import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.ExchangeFunctions;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Spring's two HTTP clients, with each request numbered and each stream paced. */
final class Http {
  private static final HttpClient CLIENT = Exchange.client().build();

  private Http() {}

  static RestClient.Builder restClient() {
    return RestClient.builder()
        .requestFactory(new JdkClientHttpRequestFactory(CLIENT))
        .observationRegistry(Observer.REGISTRY)
        .requestInterceptor(Http::call);
  }

  static WebClient.Builder webClient() {
    return WebClient.builder()
        .clientConnector(new JdkClientHttpConnector(CLIENT))
        .observationRegistry(Observer.REGISTRY)
        .filter((request, next) -> Mono.defer(() -> stream(request, next)));
  }

  private static ClientHttpResponse call(
      HttpRequest request, byte[] body, ClientHttpRequestExecution next) throws IOException {
    Exchange exchange = Turn.current().exchange();
    request.getHeaders().setAll(exchange.headers());
    ClientHttpResponse response = next.execute(request, body);
    String stalls = response.getHeaders().getFirst(Exchange.STALLS);
    if (stalls != null) {
      response.close();
      var impatient = new JdkClientHttpRequestFactory(CLIENT);
      impatient.setReadTimeout(Integer.parseInt(stalls));
      var again = impatient.createRequest(request.getURI(), request.getMethod());
      again.getHeaders().addAll(request.getHeaders());
      again.getHeaders().set(Exchange.TIMED, "true");
      again.getBody().write(body);
      response = again.execute();
    }
    // A blocking call reads the body at once, so only the headers need to have arrived.
    exchange.received(Integer.MAX_VALUE);
    exchange.acknowledge();
    return response;
  }

  private static Mono<ClientResponse> stream(ClientRequest bare, ExchangeFunction next) {
    Turn turn = Turn.current();
    Exchange exchange = turn.exchange();
    var request = ClientRequest.from(bare).headers(all -> all.setAll(exchange.headers())).build();
    var response = next.exchange(request).flatMap(first -> timingOut(request, first));
    if (!turn.paced()) {
      return response;
    }
    Scheduler queue = Schedulers.fromExecutor(turn.lockstep);
    Runnable close = () -> turn.lockstep.open.remove(exchange);
    turn.lockstep.open.add(exchange);
    return response
        .publishOn(queue)
        .doOnNext(headers -> exchange.received(0))
        .doOnError(error -> close.run())
        .doOnCancel(close)
        .map(
            headers ->
                headers
                    .mutate()
                    .body(
                        body ->
                            body.publishOn(queue)
                                .doOnNext(bytes -> exchange.received(bytes.readableByteCount()))
                                .doFinally(signal -> close.run()))
                    .build());
  }

  private static Mono<ClientResponse> timingOut(ClientRequest request, ClientResponse response) {
    String stalls = response.headers().asHttpHeaders().getFirst(Exchange.STALLS);
    if (stalls == null) {
      return Mono.just(response);
    }
    var impatient = new JdkClientHttpConnector(CLIENT);
    impatient.setReadTimeout(Duration.ofMillis(Long.parseLong(stalls)));
    var again = ClientRequest.from(request).header(Exchange.TIMED, "true").build();
    return response.releaseBody().then(ExchangeFunctions.create(impatient).exchange(again));
  }
}
