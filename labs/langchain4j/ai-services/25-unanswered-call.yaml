title: A streamed call to an unknown tool is resent unanswered until the window drops it
title_zh: 没有结果的工具调用会一直重发，直到被窗口淘汰
about: >-
  The scripted 400s stand for a provider that wants a result for every tool call. Each refused turn still
  stores its question, which moves the window on. With a window of 20, that takes about twenty failed turns.
about_zh: 脚本里的 400 代表要求每个工具调用都有结果的模型服务。每个被拒的轮次仍会写入问题，窗口因此前移。窗口为 20 时，大约要失败二十轮才能恢复。
framework: langchain4j
covers: [LC-25, LC-27, LC-29, LC-31, LC-45, LC-50, LC-54]
client:
  advisors: [{kind: memory}]
  tools: [weather]
memory: {window: 2}
tools: {weather: {result: sunny}}
turns:
  - user: Weather
    mode: stream
    conversation: a
    provider: [{tool_calls: [{name: forecast}]}]
    expect:
      outcome: error
      text: ""
      error: RuntimeException
      message: forecast
      callbacks: [{error: RuntimeException}]
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Weather}], tools: [weather]}]
      memory: {a: [{user: Weather}, {assistant: "", tool_calls: [forecast]}]}
  - user: Second
    mode: stream
    conversation: a
    provider: [{status: 400, body: tool call without result}]
    expect:
      outcome: error
      text: ""
      error: InvalidRequestException
      message: tool call without result
      callbacks: [{error: InvalidRequestException}]
      events: [memory.read, memory.write, http]
      requests:
        - {messages: [{user: Weather}, {assistant: "", tool_calls: [forecast]}, {user: Second}], tools: [weather]}
      memory: {a: [{assistant: "", tool_calls: [forecast]}, {user: Second}]}
  - user: Third
    mode: stream
    conversation: a
    provider: [{status: 400, body: tool call without result}]
    expect:
      outcome: error
      text: ""
      error: InvalidRequestException
      message: tool call without result
      callbacks: [{error: InvalidRequestException}]
      events: [memory.read, memory.write, http]
      requests: [{messages: [{assistant: "", tool_calls: [forecast]}, {user: Second}, {user: Third}], tools: [weather]}]
      memory: {a: [{user: Second}, {user: Third}]}
  - user: Fourth
    mode: stream
    conversation: a
    provider: [{reply: Hi}]
    expect:
      outcome: ok
      text: Hi
      callbacks: [{token: Hi}, {complete: Hi}]
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Second}, {user: Third}, {user: Fourth}], tools: [weather]}]
      memory: {a: [{user: Fourth}, {assistant: Hi}]}
