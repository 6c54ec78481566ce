title: From V4, a turn that called a tool needs its reasoning for good
title_zh: 从 V4 起，调用过工具的轮次要一直带着推理内容
about: >-
  From April 2026 the documentation requires that reasoning in every later request. The history that passed in
  the previous lab now fails a plain "Thanks". A conversation in which no tool was called is not affected.
about_zh: 从 2026 年 4 月起，文档要求之后的每个请求都带上这部分推理内容。上一个实验里能通过的历史，现在连一句“Thanks”都会失败。没有调用过工具的会话不受影响。
covers: [RSN-2]
rules: reasoning-v4
tools: {weather: {result: sunny}}
memory:
  initial:
    a: [{user: 'Weather?'}, {assistant: '', tool_calls: [weather], reasoning: I need the tool}, {tool: sunny}, {assistant: Sunny}]
    b: [{user: Hello}, {assistant: Hi, reasoning: A greeting}]
client:
  tools: [weather]
  advisors: [{kind: memory}]
turns:
  - user: Thanks
    conversation: a
    provider: [{reply: Welcome}]
    expect:
      error: NonTransientAiException
      message: reasoning-v4
      anomalies: [half-turn, poisoned-history, reasoning-lost]
  - user: Thanks
    conversation: b
    provider: [{reply: Welcome}]
    expect: {outcome: ok, text: Welcome}
