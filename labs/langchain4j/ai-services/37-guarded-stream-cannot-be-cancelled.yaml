title: A guarded stream cannot be cancelled
title_zh: 带护栏的流无法取消
about: >-
  The caller sees its first token only after the whole answer has arrived and been stored. The handle that
  comes with a replayed token throws.
about_zh: 调用方看到第一个 token 时，整个回答早已到达并入库。随重放的 token 一起传来的句柄，一调用就抛出异常。
framework: langchain4j
covers: [LC-38, LC-55]
client:
  advisors: [{kind: memory}, {kind: output-guard, words: [rude]}]
turns:
  - user: Tell a long story
    mode: stream
    conversation: a
    cancel_after: 1
    provider: [{reply: [Once, ' upon', ' a time']}]
    expect:
      outcome: error
      error: UnsupportedFeatureException
      text: Once
      callbacks: [{token: Once}, {error: UnsupportedFeatureException}]
      events: [memory.read, memory.write, http, memory.write, output-guard.check]
      requests: [{messages: [{user: Tell a long story}]}]
      memory: {a: [{user: Tell a long story}, {assistant: Once upon a time}]}
