title: A retry advisor runs the tools again; the model's own retry does not
title_zh: 重试 Advisor 会让工具再执行一次，模型自带的重试则不会
about: >-
  The tool loop is inside the model, so an advisor can only start it again from the question. If the second
  round fails, the tool of the first round runs twice. The model's own retry repeats just the request that
  failed. Behind a retry advisor, tools must be idempotent.
about_zh: 工具循环在模型内部，Advisor 只能从问题开始整个重来。如果失败的是第二轮请求，第一轮的工具就会执行两次。模型自带的重试只重复失败的那一次请求。在重试 Advisor 之内，工具必须是幂等的。
covers: [CHAIN-8, RETRY-1, TOOL-1]
tools: {pay: {result: paid}}
client:
  tools: [pay]
  advisors: [{kind: retry}]
turns:
  - user: Pay the bill
    provider: [{tool_calls: [{name: pay}]}, {status: 429}, {tool_calls: [{name: pay}]}, {reply: Paid}]
    expect:
      text: Paid
      events: [retry.attempt, http, tool.pay, http, retry.attempt, http, tool.pay, http]
      anomalies: [tool-repeated]
  - user: Pay the other bill
    provider: [{tool_calls: [{name: pay}]}, {status: 503}, {reply: Paid}]
    expect:
      text: Paid
      events: [retry.attempt, http, tool.pay, http, http]
      anomalies: []
