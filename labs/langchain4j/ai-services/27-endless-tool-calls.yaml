title: A model that always asks for a tool is stopped after 101 requests
title_zh: 总是要求调用工具的模型在 101 个请求后被终止
about: >-
  maxToolCallingRoundTrips defaults to 100. Spring AI 1.1.3 has no such limit.
about_zh: maxToolCallingRoundTrips 默认为 100。Spring AI 1.1.3 没有这样的上限。
framework: langchain4j
covers: [LC-40, L16, scenario-11]
client:
  tools: [weather]
tools: {weather: {result: sunny}}
turns:
  - user: Weather
    provider: [{tool_calls: [{name: weather}], times: 101}]
    expect:
      outcome: error
      text: ""
      error: RuntimeException
      message: exceeded 100
      requests: 101
