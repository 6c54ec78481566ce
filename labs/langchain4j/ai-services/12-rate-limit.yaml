title: One 429 is retried, and the question is stored once
title_zh: 429 会被重试，问题只写入一次
about: >-
  The retry sits inside the model, around the HTTP exchange alone, so memory sees one call. Spring AI does
  not retry a 429 by default.
about_zh: 重试位于模型内部，只包住 HTTP 交换，所以记忆只看到一次调用。Spring AI 默认不重试 429。
framework: langchain4j
covers: [LC-25, LC-46, LC-47, L12, L16, scenario-2]
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    conversation: a
    provider: [{status: 429, body: slow down}, {reply: Hi}]
    expect:
      outcome: ok
      text: Hi
      events: [memory.read, memory.write, http, http, memory.write]
      requests: [{messages: [{user: Hello}]}, {messages: [{user: Hello}]}]
      memory: {a: [{user: Hello}, {assistant: Hi}]}
