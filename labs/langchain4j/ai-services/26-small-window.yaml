title: With a window of 2, one tool call evicts the question and two empty the memory
title_zh: 窗口为 2 时，一次工具调用淘汰问题，两次则清空记忆
about: >-
  Each tool round is read back from memory, so eviction acts in the middle of a call. Evicting a tool call
  also evicts its results, which can leave nothing to send.
about_zh: 每一轮工具请求都从记忆里重新读出，所以淘汰会发生在调用中途。淘汰工具调用时会连带淘汰它的结果，最后可能无消息可发。
framework: langchain4j
covers: [LC-26, LC-31, LC-32]
client:
  advisors: [{kind: memory}]
  tools: [weather, clock]
memory: {window: 2}
tools: {weather: {result: sunny}, clock: {result: noon}}
turns:
  - user: Weather
    conversation: a
    provider: [{tool_calls: [{name: weather}]}, {reply: Sunny}]
    expect:
      outcome: ok
      text: Sunny
      events: [memory.read, memory.write, http, memory.write, tool.weather, memory.write, memory.read, http, memory.write]
      requests:
        - {messages: [{user: Weather}], tools: [weather, clock]}
        - {messages: [{assistant: "", tool_calls: [weather]}, {tool: sunny}], tools: [weather, clock]}
      memory: {a: [{assistant: Sunny}]}
  - user: Weather and time
    conversation: b
    provider: [{tool_calls: [{name: weather}, {name: clock}]}]
    expect:
      outcome: error
      text: ""
      error: IllegalArgumentException
      message: cannot be null or empty
      events: [memory.read, memory.write, http, memory.write, tool.weather, tool.clock, memory.write, memory.write, memory.read]
      requests: [{messages: [{user: Weather and time}], tools: [weather, clock]}]
      memory: {a: [{assistant: Sunny}]}
