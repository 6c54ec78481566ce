title: ToolCallAdvisor
title_zh: ToolCallAdvisor
about: ToolCallAdvisor and memory at their default orders, which put memory inside the tool loop.
about_zh: ToolCallAdvisor 和记忆都用默认顺序，于是记忆位于工具循环之内。
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: tool-loop}, {kind: memory}]
