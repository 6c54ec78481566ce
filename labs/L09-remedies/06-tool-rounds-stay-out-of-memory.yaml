title: Memory outside the tool loop leaves nothing for the window to orphan
title_zh: 记忆放在工具循环外层，窗口就不会留下孤立的工具结果
about: >-
  TurnMemoryAdvisor sits outside ToolCallAdvisor and stores only the question and the final answer.
  The window cannot part a tool call from its result, and the retry inside the loop repeats one round, not the tool.
  The price is that later turns do not see what the tool returned.
about_zh: >-
  TurnMemoryAdvisor 位于 ToolCallAdvisor 外层，只保存问题和最终回答。窗口无法拆散工具调用和它的结果，
  循环内层的重试也只重发一轮请求，不会再次执行工具。代价是之后的轮次看不到工具返回的内容。
covers: [TCA-3, WIN-2]
memory: {window: 2}
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: turn-memory}, {kind: tool-loop}, {kind: safe-retry}]
turns:
  - user: Weather?
    conversation: a
    mode: stream
    provider: [{tool_calls: [{name: weather}]}, {status: 503}, {reply: Sunny}]
    expect:
      outcome: ok
      text: Sunny
      events: [memory.read, http, tool.weather, http, http, memory.write]
      waits: [1]
      memory: {a: [{user: 'Weather?'}, {assistant: Sunny}]}
      anomalies: []
  - user: Thanks
    conversation: a
    provider: [{reply: Welcome}]
    expect:
      outcome: ok
      text: Welcome
      events: [memory.read, http, memory.write]
      memory: {a: [{user: Thanks}, {assistant: Welcome}]}
      anomalies: []
