title: The round-trip limit counts differently on call and on stream
title_zh: 轮数上限在 call 和 stream 上的算法不同
about: >-
  The two modes have separate tool loops. With a limit of 1, a call pays for the final answer and throws it
  away. A stream accepts the same answer.
about_zh: 两种模式各有一套工具循环。上限为 1 时，call 已经为最终回答付了费，却把它丢弃；stream 则接受同一个回答。
framework: langchain4j
covers: [LC-40, LC-41]
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  max_round_trips: 1
  advisors: [{kind: memory}]
turns:
  - user: Weather
    conversation: a
    provider: [{tool_calls: [{name: weather}]}, {reply: Sunny}]
    expect:
      outcome: error
      error: RuntimeException
      events: [memory.read, memory.write, http, memory.write, tool.weather, memory.write, memory.read, http]
      requests:
        - {messages: [{user: Weather}]}
        - {messages: [{user: Weather}, {assistant: '', tool_calls: [weather]}, {tool: sunny}]}
      memory: {a: [{user: Weather}, {assistant: '', tool_calls: [weather]}, {tool: sunny}]}
  - user: Weather
    mode: stream
    conversation: b
    provider: [{tool_calls: [{name: weather}]}, {reply: Sunny}]
    expect:
      outcome: ok
      text: Sunny
      callbacks: [{tool: weather}, {token: Sunny}, {complete: Sunny}]
      events: [memory.read, memory.write, http, memory.write, tool.weather, memory.write, memory.read, http, memory.write]
      requests:
        - {messages: [{user: Weather}]}
        - {messages: [{user: Weather}, {assistant: '', tool_calls: [weather]}, {tool: sunny}]}
      memory:
        a: [{user: Weather}, {assistant: '', tool_calls: [weather]}, {tool: sunny}]
        b: [{user: Weather}, {assistant: '', tool_calls: [weather]}, {tool: sunny}, {assistant: Sunny}]
