title: TurnMemoryAdvisor stores a whole turn or nothing
title_zh: TurnMemoryAdvisor 要么保存完整一轮，要么什么都不存
about: >-
  The stock advisor stores the question before the model is asked, so any failure leaves half a turn.
  This drop-in writes once, after the answer is finished. The caller can ask again without doubling the question.
about_zh: >-
  自带的 Advisor 在调用模型之前就保存问题，因此任何失败都会留下半轮对话。
  这个替换类只在回答完成后写入一次，调用方重新提问也不会让问题重复。
covers: [MEM-5]
client:
  advisors: [{kind: turn-memory}]
turns:
  - user: Hello
    conversation: a
    provider: [{status: 429}]
    expect:
      outcome: error
      text: ''
      error: NonTransientAiException
      events: [memory.read, http]
      memory: {}
      anomalies: []
  - user: Hello
    conversation: a
    provider: [{reply: Hi}]
    expect:
      outcome: ok
      text: Hi
      events: [memory.read, http, memory.write]
      memory: {a: [{user: Hello}, {assistant: Hi}]}
      anomalies: []
  - user: Tell me a story
    conversation: a
    mode: stream
    cancel_after: 1
    provider: [{reply: [Once, ' upon', ' a time']}]
    expect:
      outcome: cancelled
      text: Once
      events: [memory.read, http]
      memory: {a: [{user: Hello}, {assistant: Hi}]}
      anomalies: []
