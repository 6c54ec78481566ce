title: Thinking with tools fails in round 2, after the tool has run
title_zh: 思考模式加工具，会在工具执行之后的第二轮请求失败
about: >-
  The model thinks and asks for a tool, and the tool runs. The adapter builds the second request without that
  reasoning, and the current rules refuse it. No advisor can put it back, because the field is dropped while
  the request body is written.
about_zh: 模型先思考，再请求工具，工具随即执行。适配器构造第二次请求时没有带上推理内容，按现行规则会被拒绝。任何 Advisor 都补不回来，因为这个字段是在生成请求体时被丢掉的。
covers: [RSN-2, TOOL-1]
rules: current
tools: {pay: {result: paid}}
client:
  tools: [pay]
  advisors: [{kind: memory}]
turns:
  - user: Pay the bill
    conversation: a
    provider: [{reasoning: I need the tool, tool_calls: [{name: pay}]}, {reply: Paid}]
    expect:
      error: NonTransientAiException
      message: reasoning_content must be passed back
      events: [memory.read, memory.write, http, tool.pay, http]
      memory: {a: [{user: Pay the bill}]}
      anomalies: [half-turn, reasoning-lost]
  - user: Pay the bill
    conversation: b
    mode: stream
    provider: [{reasoning: [I need, ' the tool'], tool_calls: [{name: pay}]}, {reply: Paid}]
    expect:
      error: WebClientResponseException$BadRequest
      events: [memory.read, memory.write, http, tool.pay, http]
      anomalies: [half-turn, reasoning-lost]
