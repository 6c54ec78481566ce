title: By default reasoning is dropped, and DeepSeek refuses the tool round
title_zh: 默认丢弃推理内容，DeepSeek 因此拒绝工具轮次
about: >-
  returnThinking and sendThinking are both off by default. DeepSeek wants the reasoning back with the tool's
  result, so the second request fails, and so does the next turn.
about_zh: returnThinking 和 sendThinking 默认都是关闭的。DeepSeek 要求随工具结果回传推理内容，所以第二个请求失败，下一轮也跟着失败。
framework: langchain4j
covers: [LC-56, LC-57]
rules: current
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: memory}]
turns:
  - user: Weather
    conversation: a
    provider: [{reasoning: Ask first, tool_calls: [{name: weather}]}, {reply: Sunny}]
    expect:
      outcome: error
      error: InvalidRequestException
      events: [memory.read, memory.write, http, memory.write, tool.weather, memory.write, memory.read, http]
      requests:
        - {messages: [{user: Weather}]}
        - {messages: [{user: Weather}, {assistant: '', tool_calls: [weather]}, {tool: sunny}]}
      memory: {a: [{user: Weather}, {assistant: '', tool_calls: [weather]}, {tool: sunny}]}
  - user: Thanks
    conversation: a
    provider: [{reply: Welcome}]
    expect:
      outcome: error
      error: InvalidRequestException
      events: [memory.read, memory.write, http]
      requests:
        - {messages: [{user: Weather}, {assistant: '', tool_calls: [weather]}, {tool: sunny}, {user: Thanks}]}
      memory: {a: [{user: Weather}, {assistant: '', tool_calls: [weather]}, {tool: sunny}, {user: Thanks}]}
