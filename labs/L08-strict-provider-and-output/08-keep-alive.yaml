title: With no timeout, a queued request waits as long as the provider likes
title_zh: 没有超时设置，排队的请求会一直等下去
about: >-
  A busy DeepSeek holds the connection and sends blank lines, or comments on a stream. Both are skipped, and
  the starter sets no timeout, so the caller waits nine minutes here. If the provider gives up and closes the
  stream, that counts as success with an empty answer.
about_zh: DeepSeek 繁忙时会保持连接，并不断发送空行（流式则是注释）。这些内容都会被跳过，starter 又没有设置超时，所以这里调用方等了九分钟。如果模型服务最终放弃并关闭了流，结果会被当作成功，回答为空。
covers: [DS-5, SSE-1]
turns:
  - user: Hello
    provider: [{stall: 540, keep_alive: true, reply: Hi}]
    expect: {outcome: ok, text: Hi, stalled: 540, requests: 1}
  - user: Hello
    mode: stream
    provider: [{stall: 540, keep_alive: true, reply: [H, i]}]
    expect: {outcome: ok, text: Hi, stalled: 540, requests: 1}
  - user: Hello
    mode: stream
    provider: [{stall: 600, keep_alive: true, raw: []}]
    expect: {outcome: ok, text: '', stalled: 600, anomalies: [silent-failure]}
