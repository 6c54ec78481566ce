title: With the tool advisor, usage covers only the last round
title_zh: 使用工具 Advisor 时，用量只包含最后一轮
about: >-
  These are the two requests of the previous lab, which used 42 tokens. ToolCallAdvisor returns the last
  response as it is, so the caller is told 31. To count cost, add up the usage in an advisor inside the loop.
about_zh: 这和上一个实验是同样的两次请求，共用掉 42 个 token。ToolCallAdvisor 把最后一个响应原样返回，所以调用方看到的是 31。要统计成本，应当在循环内层的 Advisor 里累加用量。
covers: [TCA-5]
tools: {weather: {result: sunny}}
client:
  advisors: [{kind: tool-loop}]
turns:
  - user: Weather?
    tools: [weather]
    provider: [{tool_calls: [{name: weather}]}, {reply: Sunny}]
    expect: {requests: 2, finish: STOP, usage: {prompt: 30, completion: 1, total: 31}}
