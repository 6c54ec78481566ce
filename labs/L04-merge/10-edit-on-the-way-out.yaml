title: An edit to the answer is stored only if it is made inside memory
title_zh: 对回答的修改，只有发生在记忆内层才会被存下
about: >-
  Memory stores the answer as it looks when it passes. An inner advisor's addition is stored, and later sent
  to the model as its own words. An outer advisor's addition reaches only the caller. On a stream after() gets
  just the finish chunk: it can append text, but cannot change what has gone out.
about_zh: 记忆存下的是回答经过它时的样子。内层 Advisor 追加的内容会被存入，之后还会当作模型自己的话发回去；外层 Advisor 追加的内容只有调用方看得到。流式调用时 after() 只拿到结束分片，可以追加文本，却改不了已经发出的部分。
covers: [BASE-1, BASE-4, MEM-4, C14]
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    conversation: a
    advisors: [{kind: edit, name: inner, append_reply: ' [checked]', response_context: {checked: 'true'}}]
    provider: [{reply: Hi there}]
    expect:
      text: Hi there [checked]
      context: {chat_memory_conversation_id: a, checked: 'true'}
      memory: {a: [{user: Hello}, {assistant: 'Hi there [checked]'}]}
  - user: Hello
    conversation: b
    mode: stream
    advisors: [{kind: edit, name: outer, order: highest, append_reply: ' [checked]'}]
    provider: [{reply: [Hi, ' there']}]
    expect:
      text: Hi there [checked]
      memory: {a: [{user: Hello}, {assistant: 'Hi there [checked]'}], b: [{user: Hello}, {assistant: Hi there}]}
