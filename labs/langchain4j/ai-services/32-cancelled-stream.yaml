title: A cancelled stream ends in silence and stores no answer
title_zh: 被取消的流悄然结束，不写入回答
about: >-
  The question is stored when the method is called, and the answer only on completion. A cancel fires no
  callback at all. Turn 3 never starts its stream, yet its question is stored.
about_zh: 问题在调用方法时就写入，回答则要等到完成。取消不会触发任何回调。第 3 轮从未启动它的流，问题却已经入库。
framework: langchain4j
covers: [LC-24, LC-28, LC-55]
client:
  advisors: [{kind: memory}]
turns:
  - user: Tell a long story
    mode: stream
    conversation: a
    cancel_after: 2
    provider: [{reply: [Once, ' upon', ' a', ' time']}]
    expect:
      outcome: cancelled
      text: Once upon
      callbacks: [{token: Once}, {token: ' upon'}]
      events: [memory.read, memory.write, http]
      requests: [{messages: [{user: Tell a long story}]}]
      memory: {a: [{user: Tell a long story}]}
  - user: A short one
    mode: stream
    conversation: a
    provider: [{reply: [The, ' end']}]
    expect:
      outcome: ok
      text: The end
      callbacks: [{token: The}, {token: ' end'}, {complete: The end}]
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Tell a long story}, {user: A short one}]}]
      memory: {a: [{user: Tell a long story}, {user: A short one}, {assistant: The end}]}
  - user: Never mind
    mode: stream
    conversation: a
    reads: 0
    expect:
      outcome: ok
      text: ""
      callbacks: []
      events: [memory.read, memory.write]
      requests: 0
      memory: {a: [{user: Tell a long story}, {user: A short one}, {assistant: The end}, {user: Never mind}]}
