title: A retry around the service stores and sends the question twice
title_zh: 在服务外层重试，问题会被写入并发送两次
about: >-
  The model's own three attempts store the question once. A caller's retry enters the proxy from the top, so
  it stores the question again, behind the first copy.
about_zh: 模型自己的三次尝试只写入一次问题。调用方的重试从头进入代理，于是在第一份后面又写入一份。
framework: langchain4j
covers: [LC-25, LC-28, LC-46]
client:
  advisors: [{kind: retry}, {kind: memory}]
turns:
  - user: Hello
    conversation: a
    provider: [{status: 503, body: overloaded, times: 3}, {reply: Hi}]
    expect:
      outcome: ok
      text: Hi
      events: [retry.attempt, memory.read, memory.write, http, http, http, retry.attempt, memory.read, memory.write, http, memory.write]
      requests:
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}, {user: Hello}]}
      memory: {a: [{user: Hello}, {user: Hello}, {assistant: Hi}]}
