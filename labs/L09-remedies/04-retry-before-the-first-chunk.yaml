title: SafeRetryAdvisor retries a stream only before its first chunk
title_zh: SafeRetryAdvisor 只在第一个分片之前重试流
about: >-
  Spring AI never retries a stream, and a plain retry glues two answers together. This drop-in retries the 503,
  which the caller never sees. It gives up once a chunk has gone out or a tool has run, as a retry would repeat them.
about_zh: >-
  Spring AI 从不重试流，而普通的重试会把两个回答粘在一起。这个替换类会重试 503，调用方毫无察觉；
  一旦已发出分片或执行过工具，它就放弃，因为重试会让它们重复。
covers: [RETRY-6, CHAIN-8]
tools: {refund: {result: paid}}
client:
  advisors: [{kind: turn-memory}, {kind: safe-retry}]
turns:
  - user: Hello
    conversation: a
    mode: stream
    provider: [{status: 503, times: 2}, {reply: [Good, ' morning']}]
    expect:
      outcome: ok
      text: Good morning
      events: [memory.read, http, http, http, memory.write]
      waits: [1, 2]
      memory: {a: [{user: Hello}, {assistant: Good morning}]}
      anomalies: []
  - user: Tell me a story
    conversation: a
    mode: stream
    provider: [{reply: [Once, ' upon'], end: reset}, {reply: Never asked for}]
    expect:
      outcome: error
      text: Once upon
      error: WebClientResponseException
      events: [memory.read, http]
      memory: {a: [{user: Hello}, {assistant: Good morning}]}
      anomalies: []
  - user: Refund my order
    conversation: a
    mode: stream
    tools: [refund]
    provider:
      # The tool call is the very first chunk, and the model consumes it.
      - raw: ['{"id":"1","choices":[{"index":0,"delta":{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":"refund","arguments":"{}"}}]},"finish_reason":"tool_calls"}]}', '[DONE]']
      - {status: 503}
      - {reply: Never asked for}
    expect:
      outcome: error
      text: ''
      error: WebClientResponseException$ServiceUnavailable
      events: [memory.read, http, tool.refund, http]
      memory: {a: [{user: Hello}, {assistant: Good morning}]}
      anomalies: []
