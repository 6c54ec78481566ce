title: Two calls on one memory id erase each other's question
title_zh: 同一个记忆 ID 上的两次调用会抹掉对方的问题
about: >-
  Each add reads the whole list and writes it back, and nothing locks the id. Both calls succeed, and one
  question is gone.
about_zh: 每次 add 都是读出整个列表再写回，而且不对 ID 加锁。两次调用都成功，却少了一个问题。
framework: langchain4j
covers: [LC-25]
client:
  advisors: [{kind: memory}]
schedule: [A reads, B reads, A saves, B saves]
turns:
  - name: A
    user: First
    conversation: a
    provider: [{reply: One}]
    expect:
      outcome: ok
      text: One
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: First}]}]
      memory: {a: [{user: Second}, {assistant: One}]}
  - name: B
    user: Second
    conversation: a
    provider: [{reply: Two}]
    expect:
      outcome: ok
      text: Two
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Second}]}]
      memory: {a: [{user: Second}, {assistant: One}, {assistant: Two}]}
