title: Neither the model nor the caller's retry helps a stream
title_zh: 模型和调用方的重试都帮不了流式调用
about: >-
  The streaming model has no retry. The method has returned by the time the request fails, so a retry around
  it sees no exception.
about_zh: 流式模型没有重试。请求失败时方法早已返回，所以包在外面的重试看不到任何异常。
framework: langchain4j
covers: [LC-24, LC-50]
client:
  advisors: [{kind: retry}, {kind: memory}]
turns:
  - user: Hello
    mode: stream
    conversation: a
    provider: [{status: 503, body: overloaded}, {reply: Hi}]
    expect:
      outcome: error
      error: InternalServerException
      callbacks: [{error: InternalServerException}]
      events: [retry.attempt, memory.read, memory.write, http]
      requests: [{messages: [{user: Hello}]}]
      memory: {a: [{user: Hello}]}
