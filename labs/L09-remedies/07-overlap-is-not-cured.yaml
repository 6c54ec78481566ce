title: No drop-in cures two turns that overlap
title_zh: 替换类治不了两轮重叠
about: >-
  MessageWindowChatMemory reads the conversation, appends and saves it all back, with no lock.
  With one write a turn, the loser now vanishes whole, but it still vanishes. Allow one turn at a time in each conversation.
about_zh: >-
  MessageWindowChatMemory 先读出整个会话，追加后再整体写回，中间没有锁。每轮只写一次之后，
  被覆盖的一方会整轮消失，但终究还是消失了。请让每个会话同一时间只处理一轮。
covers: [WIN-4]
client:
  advisors: [{kind: turn-memory}]
schedule: [A reads, B ends, A ends]
turns:
  - name: A
    user: First
    conversation: a
    provider: [{reply: One}]
    expect:
      outcome: ok
      text: One
      events: [memory.read, http, memory.write]
      memory: {a: [{user: First}, {assistant: One}]}
      anomalies: [lost-update]
  - name: B
    user: Second
    conversation: a
    provider: [{reply: Two}]
    expect:
      outcome: ok
      text: Two
      events: [memory.read, http, memory.write]
      memory: {a: [{user: Second}, {assistant: Two}]}
      anomalies: []
