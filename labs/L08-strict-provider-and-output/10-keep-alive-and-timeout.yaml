title: Keep-alives change what a timeout does
title_zh: 保活数据会改变超时的效果
about: >-
  Keep-alives come after the response headers. With the JDK's HTTP client, a call's timeout then strikes while
  the body is being read, which is not retried. A stream's timeout ends when the headers arrive, so it never
  strikes. Put Reactor's timeout() on the Flux to limit that wait.
about_zh: 保活数据是在响应头之后发送的。使用 JDK 的 HTTP 客户端时，同步调用的超时就发生在读取响应体的阶段，而这类错误不会重试。流式调用的超时在响应头到达时就已结束，所以永远不会触发。要限制这段等待，应当在 Flux 上使用 Reactor 的 timeout()。
covers: [DS-5, RETRY-3]
model: {read_timeout: 30}
turns:
  - user: Hello
    provider: [{stall: 300, keep_alive: true, reply: Late}]
    expect: {outcome: error, error: RestClientException, requests: 1, waits: [], stalled: 30}
  - user: Hello
    mode: stream
    provider: [{stall: 300, keep_alive: true, reply: Late}]
    expect: {outcome: ok, text: Late, stalled: 300}
