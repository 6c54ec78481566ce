title: Three 503s end the call, and a 400 ends it at once
title_zh: 三次 503 结束调用，400 则立即结束
about: >-
  There are three attempts, within about a second and a half. The question was stored before the first and
  nothing takes it back, so the next turn sends two questions in a row.
about_zh: 一共尝试三次，约一秒半内结束。问题在第一次尝试之前就已写入，也不会撤回，所以下一轮会连着发出两个问题。
framework: langchain4j
covers: [LC-28, LC-46, LC-47, scenario-3]
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    conversation: a
    provider: [{status: 503, body: overloaded, times: 3}, {reply: Hi}]
    expect:
      outcome: error
      text: ""
      error: InternalServerException
      message: overloaded
      events: [memory.read, memory.write, http, http, http]
      requests: 3
      memory: {a: [{user: Hello}]}
  - user: Again
    conversation: a
    provider: [{status: 400, body: bad request}]
    expect:
      outcome: error
      text: ""
      error: InvalidRequestException
      message: bad request
      events: [memory.read, memory.write, http]
      requests: [{messages: [{user: Hello}, {user: Again}]}]
      memory: {a: [{user: Hello}, {user: Again}]}
