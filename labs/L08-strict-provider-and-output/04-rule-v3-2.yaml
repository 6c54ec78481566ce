title: From V3.2, a tool round must bring its reasoning back
title_zh: 从 V3.2 起，工具轮次必须带回推理内容
about: >-
  From December 2025 the answers since the last question need their reasoning. The rule is documented, and its
  exact scope comes from users' reports. An earlier turn's tool round still passes without it, but a new one
  fails in its second request.
about_zh: 从 2025 年 12 月起，最后一个问题之后的回答都必须带上推理内容。这条规则有文档，确切的适用范围则来自用户报告。较早轮次里的工具调用不带推理内容仍能通过，新的工具调用却会在第二次请求时失败。
covers: [RSN-2]
rules: reasoning-v3.2
tools: {weather: {result: sunny}}
memory:
  initial:
    a: [{user: 'Weather?'}, {assistant: '', tool_calls: [weather], reasoning: I need the tool}, {tool: sunny}, {assistant: Sunny}]
client:
  tools: [weather]
  advisors: [{kind: memory}]
turns:
  - user: Thanks
    conversation: a
    provider: [{reply: Welcome}]
    expect: {outcome: ok, text: Welcome}
  - user: And tomorrow?
    conversation: a
    provider: [{reasoning: I need it again, tool_calls: [{name: weather}]}, {reply: Sunny too}]
    expect:
      error: NonTransientAiException
      message: reasoning-v3.2
      events: [memory.read, memory.write, http, tool.weather, http]
      anomalies: [half-turn, reasoning-lost]
