title: An answer that cannot be parsed is already in memory
title_zh: 无法解析的回答早已写入记忆
about: >-
  Conversion runs after the chain has returned, so every advisor has seen a success. The caller gets an
  exception, and the bad answer stays in the history as an example for the model. Valid JSON with a field
  missing is quieter still: the field gets Java's default.
about_zh: 转换发生在链返回之后，所以每个 Advisor 看到的都是成功。调用方收到异常，而那个错误的回答留在历史里，成了模型的范例。JSON 合法但缺少字段时就更隐蔽了：该字段直接取 Java 的默认值。
covers: [VIEW-5]
client:
  advisors: [{kind: memory}, {kind: retry}]
turns:
  - user: Who wrote it?
    conversation: a
    view: entity
    provider: [{reply: It was Ada}]
    expect:
      outcome: error
      error: RuntimeException
      events: [memory.read, memory.write, retry.attempt, http, memory.write]
      memory: {a: [{user: 'Who wrote it?'}, {assistant: It was Ada}]}
  - user: As JSON, please
    conversation: a
    view: entity
    provider: [{reply: '{"name": "Ada"}'}]
    expect:
      outcome: ok
      value: {name: Ada, age: 0}
