title: A malformed chunk reports an error, and the answer is stored with a gap
title_zh: 格式错误的分片会报错，回答带着缺口入库
about: >-
  onError is not the end of a TokenStream. Reading goes on, and the answer is stored without the chunk that
  failed.
about_zh: onError 并不是 TokenStream 的终点。读取继续进行，入库的回答缺少了出错的那个分片。
framework: langchain4j
covers: [LC-53, scenario-5]
client:
  advisors: [{kind: memory}]
turns:
  - user: Count
    mode: stream
    conversation: a
    provider:
      - raw:
          - '{"id":"c","choices":[{"index":0,"delta":{"role":"assistant","content":"one"}}]}'
          - '{"id":"c","choices":[{"index":0,"delta":{"content":" tw'
          - '{"id":"c","choices":[{"index":0,"delta":{"content":" three"},"finish_reason":"stop"}]}'
          - '[DONE]'
    expect:
      outcome: error
      text: one three
      error: RuntimeException
      callbacks: [{token: one}, {error: RuntimeException}, {token: ' three'}, {complete: one three}]
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Count}]}]
      memory: {a: [{user: Count}, {assistant: one three}]}
