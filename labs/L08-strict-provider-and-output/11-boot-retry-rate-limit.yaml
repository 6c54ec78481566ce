title: Boot's settings can retry a 429, but only on a call
title_zh: Boot 的配置可以让 429 重试，但只对同步调用有效
about: >-
  Listing 429 in spring.ai.retry.on-http-codes makes it transient, and the backoff settings shorten the waits.
  This retry is inside the model, so memory stores the question once. None of the settings reaches a stream.
about_zh: 把 429 列入 spring.ai.retry.on-http-codes，它就成了可重试的错误，退避配置还能缩短等待。这种重试发生在模型内部，所以记忆只存一次问题。这些配置对流式调用一概无效。
covers: [RETRY-5, RETRY-6]
model:
  retry: {max_attempts: 4, initial_interval: 1, multiplier: 2, max_interval: 3, on_http_codes: [429]}
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    conversation: a
    provider: [{status: 429, times: 3}, {reply: Hi}]
    expect:
      text: Hi
      waits: [1, 2, 3]
      memory: {a: [{user: Hello}, {assistant: Hi}]}
      anomalies: []
  - user: Again
    conversation: a
    mode: stream
    provider: [{status: 429}, {reply: Hi}]
    expect:
      error: WebClientResponseException$TooManyRequests
      requests: 1
      anomalies: [half-turn]
