title: A timeout is retried, and keep-alives defeat it
title_zh: 超时会被重试，保活信号却让它失效
about: >-
  The default limit of 60 seconds applies to each attempt, so silence costs three minutes. On JDK 17 it
  stops counting once the headers arrive. A provider that sends keep-alives can hold the call for as long as
  it likes.
about_zh: 默认的 60 秒上限针对每次尝试，所以一直沉默要耗掉三分钟。在 JDK 17 上，响应头一到计时就停止；发送保活信号的模型服务想拖多久就能拖多久。
framework: langchain4j
covers: [LC-47, LC-49]
turns:
  - user: Hello
    provider: [{reply: Hi, stall: 600, times: 3}]
    expect:
      outcome: error
      error: TimeoutException
      events: [http, http, http]
      requests: [{messages: [{user: Hello}]}, {messages: [{user: Hello}]}, {messages: [{user: Hello}]}]
      stalled: 180
  - user: Hello
    provider: [{reply: Hi, stall: 600, keep_alive: true}]
    expect:
      outcome: ok
      text: Hi
      events: [http]
      requests: [{messages: [{user: Hello}]}]
      stalled: 600
