title: A tool call stored without its result blocks the conversation
title_zh: 存下的工具调用没有结果，整个会话就被卡住
about: >-
  With memory inside the tool advisor, a tool call is stored before the tool runs. If the tool then aborts, no
  result ever follows. Users report that DeepSeek answers such a history with a 400, so each later turn fails
  until the window evicts the call.
about_zh: 记忆位于工具 Advisor 内层时，工具调用在工具执行之前就已存入。如果工具随后中止，就永远不会有结果。据用户报告，DeepSeek 对这样的历史返回 400，于是之后每一轮都会失败，直到窗口淘汰这个调用。
covers: [DS-4, TCA-3, TOOL-5]
rules: tool-pairing
tools: {weather: {throws: checked}}
client:
  tools: [weather]
  advisors: [{kind: tool-loop, history: false}, {kind: memory}]
turns:
  - user: Weather?
    conversation: a
    provider: [{tool_calls: [{name: weather}]}]
    expect:
      error: ToolExecutionException
      memory: {a: [{user: 'Weather?'}, {assistant: '', tool_calls: [weather]}]}
      anomalies: [half-turn]
  - user: Never mind
    conversation: a
    provider: [{reply: Fine}]
    expect:
      error: NonTransientAiException
      message: tool-pairing
      requests: [{messages: [{user: 'Weather?'}, {assistant: '', tool_calls: [weather]}, {user: Never mind}]}]
      anomalies: [half-turn, poisoned-history, unpaired-tool-message]
