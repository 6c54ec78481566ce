title: Without a memory advisor each request stands alone
title_zh: 没有记忆 Advisor，每个请求都是孤立的
about: >-
  The provider keeps no conversation, and the client adds no memory of its own. A conversation id is only a
  value in the context, and here nothing reads it. What looks like remembering is an advisor that sends the
  earlier messages again.
about_zh: 模型服务不保存会话，客户端自己也不带记忆。会话 ID 只是上下文里的一个值，这里没有谁去读它。看起来像是“记得”，其实是某个 Advisor 把之前的消息又发了一遍。
covers: [SPEC-12, C28, C38]
turns:
  - user: I am Ada
    conversation: a
    provider: [{reply: Hello Ada}]
    expect: {outcome: ok, events: [http], memory: {}}
  - user: Who am I?
    conversation: a
    provider: [{reply: I do not know}]
    expect:
      outcome: ok
      events: [http]
      requests: [{messages: [{user: 'Who am I?'}]}]
      memory: {}
