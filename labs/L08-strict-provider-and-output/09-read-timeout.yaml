title: A read timeout is retried on a call, and ends a stream
title_zh: 读取超时在同步调用时会重试，在流式调用时直接失败
about: >-
  A timeout counts as a connection failure, so a call sends the request again, up to ten times. A 30-second
  timeout therefore does not limit the caller's wait to 30 seconds, and the provider may bill each attempt. A
  stream fails at the first timeout.
about_zh: 超时被视为连接故障，所以同步调用会重新发送请求，最多十次。因此 30 秒的超时并不能把调用方的等待限制在 30 秒，而且每次尝试都可能计费。流式调用则在第一次超时时就失败。
covers: [DS-5, RETRY-3, RETRY-6]
model: {read_timeout: 30}
turns:
  - user: Hello
    provider: [{stall: 60, reply: Late, times: 2}, {reply: Hi}]
    expect: {outcome: ok, text: Hi, requests: 3, waits: [2, 10], stalled: 60}
  - user: Hello
    mode: stream
    provider: [{stall: 60, reply: Late}]
    expect: {outcome: error, error: WebClientRequestException, requests: 1, stalled: 30}
