title: An immediate tool's result reaches a call, but not a stream
title_zh: 立即返回的工具结果能到达 call，却到不了 stream
about: >-
  ReturnBehavior.IMMEDIATE skips the second request. A String method returns the tool's result. A stream
  completes with the message that asked for the tool, which has no text.
about_zh: ReturnBehavior.IMMEDIATE 会跳过第二个请求。String 方法返回工具的结果；流式调用则以那条要求调用工具的消息结束，而它没有文本。
framework: langchain4j
covers: [LC-42]
tools: {weather: {result: sunny, return_direct: true}}
client:
  tools: [weather]
turns:
  - user: Weather
    provider: [{tool_calls: [{name: weather}]}]
    expect:
      outcome: ok
      text: sunny
      events: [http, tool.weather]
      requests: [{messages: [{user: Weather}]}]
  - user: Weather
    mode: stream
    provider: [{tool_calls: [{name: weather}]}]
    expect:
      outcome: ok
      callbacks: [{tool: weather}, {complete: ''}]
      events: [http, tool.weather]
      requests: [{messages: [{user: Weather}]}]
