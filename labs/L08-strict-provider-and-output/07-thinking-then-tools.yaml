title: Under the latest rule, merely offering a tool fails the second turn
title_zh: 按最新的规则，只要提供了工具，第二轮对话就会失败
about: >-
  By August 2026 the documentation asks for the reasoning of all earlier answers whenever a request has tools.
  Users' reports differ on whether this is enforced. If it is, no tool need ever be called for the
  conversation to fail. The same history passes when no tool is offered.
about_zh: 截至 2026 年 8 月，文档要求只要请求带有 tools，就必须带上此前所有回答的推理内容；至于是否强制执行，用户报告不一。如果强制执行，即使从未调用过工具，会话也会失败。同样的历史，不提供工具时则能通过。
covers: [RSN-2]
rules: reasoning-2026-08
tools: {weather: {result: sunny}}
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    conversation: a
    tools: [weather]
    provider: [{reasoning: A greeting, reply: Hi}]
    expect: {text: Hi, anomalies: []}
  - user: How are you?
    conversation: a
    tools: [weather]
    provider: [{reply: Fine}]
    expect:
      error: NonTransientAiException
      message: reasoning-2026-08
      anomalies: [half-turn, poisoned-history, reasoning-lost]
  - user: Still there?
    conversation: a
    provider: [{reply: I am}]
    expect: {text: I am, anomalies: []}
