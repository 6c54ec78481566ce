title: An unknown tool ends the call, and the next request carries the unanswered tool call
title_zh: 未知工具终止调用，下一个请求带着没有结果的工具调用
about: >-
  Tool traffic is stored as it happens and never repaired. This provider is lenient. The next lab shows a
  strict one.
about_zh: 工具消息随发生随写入，事后从不修补。这里的模型服务比较宽松，下一个实验换成严格的。
framework: langchain4j
covers: [LC-26, LC-28, LC-29, LC-45, scenario-9]
client:
  advisors: [{kind: memory}]
  tools: [weather]
tools: {weather: {result: sunny}}
turns:
  - user: Weather
    conversation: a
    provider: [{tool_calls: [{name: forecast}]}]
    expect:
      outcome: error
      text: ""
      error: RuntimeException
      message: forecast
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Weather}], tools: [weather]}]
      memory: {a: [{user: Weather}, {assistant: "", tool_calls: [forecast]}]}
  - user: Try again
    conversation: a
    provider: [{reply: Sorry}]
    expect:
      outcome: ok
      text: Sorry
      events: [memory.read, memory.write, http, memory.write]
      requests:
        - {messages: [{user: Weather}, {assistant: "", tool_calls: [forecast]}, {user: Try again}], tools: [weather]}
      memory: {a: [{user: Weather}, {assistant: "", tool_calls: [forecast]}, {user: Try again}, {assistant: Sorry}]}
