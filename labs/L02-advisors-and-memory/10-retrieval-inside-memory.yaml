title: Text retrieved inside memory is sent once and not stored
title_zh: 在记忆内层检索到的文本只发送一次，不会存入
about: >-
  A retrieval advisor appends documents to the question. At order 0 it runs after memory has stored the
  question as the user typed it. The documents serve this request only, so a follow-up needs a retrieval of
  its own.
about_zh: 检索 Advisor 会把文档追加到问题后面。order 为 0 时，它执行之前，记忆已经按用户输入的原样存下了问题。文档只用于本次请求，追问时需要重新检索。
covers: [MEM-3]
client:
  advisors:
    - {kind: memory}
    - {kind: edit, name: retrieval, append_user: ' [Doc: 30 days]'}
turns:
  - user: Refunds?
    conversation: a
    provider: [{reply: Within 30 days}]
    expect:
      events: [memory.read, memory.write, retrieval.before, http, retrieval.after, memory.write]
      requests: [{messages: [{user: 'Refunds? [Doc: 30 days]'}]}]
      memory: {a: [{user: 'Refunds?'}, {assistant: Within 30 days}]}
  - user: Exchanges?
    conversation: a
    provider: [{reply: The same}]
    expect:
      requests: [{messages: [{user: 'Refunds?'}, {assistant: Within 30 days}, {user: 'Exchanges? [Doc: 30 days]'}]}]
