title: Under the first rule on reasoning, leaving it out was right
title_zh: 按最早的规则，不回传推理内容才是对的
about: >-
  Before V3.2, DeepSeek's documentation said that a request with reasoning_content gets a 400. The adapter
  never sends that field, even when memory holds it, so it passes. The next labs apply the later rules to the
  same adapter.
about_zh: V3.2 之前，DeepSeek 的文档规定请求里带 reasoning_content 会得到 400。即使记忆里存有推理内容，适配器也从不发送这个字段，所以能够通过。接下来的实验用之后的规则来检验同一个适配器。
covers: [RSN-2]
rules: reasoning-r1
client:
  advisors: [{kind: memory}]
turns:
  - user: One
    conversation: a
    provider: [{reasoning: Let me think, reply: A1}]
    expect:
      memory: {a: [{user: One}, {assistant: A1, reasoning: Let me think}]}
  - user: Two
    conversation: a
    provider: [{reply: A2}]
    expect:
      text: A2
      requests: [{messages: [{user: One}, {assistant: A1}, {user: Two}]}]
      anomalies: []
