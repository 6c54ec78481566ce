# The expectations were measured on the Spring AI 1.1.3 jars.
title: A save that fails before its insert does not count as stored
memory: {store: sql}
client:
  advisors:
  - {kind: memory}
schedule: [A reads, B ends]
turns:
- user: a
  name: A
  conversation: c
  provider:
  - {reply: x}
  expect:
    outcome: ok
    text: x
    error: null
    requests:
    - messages:
      - {user: a}
      model: deepseek-chat
      temperature: 0.7
    memory:
      c:
      - {user: a}
      - {assistant: x}
    anomalies: []
    finish: STOP
    usage: {prompt: 10, completion: 1, total: 11}
    context: {chat_memory_conversation_id: c}
- user: b
  name: B
  conversation: c
  fail: [store.insert]
  expect:
    outcome: error
    text: ''
    error: IllegalStateException
    anomalies: []
