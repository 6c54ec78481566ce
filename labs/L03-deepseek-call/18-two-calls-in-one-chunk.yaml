title: Two tool calls in one later chunk end the stream
title_zh: 后续的一个分片里带有两个工具调用，流就会终止
about: >-
  The merge of tool-call chunks handles one call at a time. The first chunk may hold several, but a later one
  with two throws. None of the calls runs, not even the one that was complete.
about_zh: 合并工具调用分片时，一次只能处理一个调用。第一个分片可以带多个调用，后续分片带两个就会抛出异常。所有调用都不会执行，连已经完整的那个也一样。
covers: [SSE-5]
tools: {weather: {result: sunny}}
client:
  tools: [weather]
turns:
  - user: Weather?
    mode: stream
    provider:
      - raw:
        - '{"id":"r","choices":[{"index":0,"delta":{"tool_calls":[{"id":"c1","function":{"name":"weather","arguments":"{}"}}]}}]}'
        - '{"id":"r","choices":[{"index":0,"delta":{"tool_calls":[{"id":"c2","function":{"name":"weather","arguments":"{}"}},{"id":"c3","function":{"name":"weather","arguments":"{}"}}]}}]}'
        - '[DONE]'
    expect:
      outcome: error
      error: IllegalStateException
      message: only one tool call is supported
      events: [http]
