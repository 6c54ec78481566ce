title: Tool-call fragments that interleave, repeat their id, or have no index
framework: langchain4j
tools: {find: {result: found}}
client:
  tools: [find]
turns:
  - user: Hello
    mode: stream
    provider:
      - raw:
          - '{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"find","arguments":"{\"input\":"}}]}}]}'
          - '{"choices":[{"delta":{"tool_calls":[{"index":1,"id":"b","function":{"name":"find","arguments":"{}"}}]}}]}'
          - '{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\"x\"}"}}]}}]}'
      - {reply: Fine}
    expect:
      outcome: error
      error: IllegalArgumentException
      text: Fine
      callbacks:
        - {error: IllegalArgumentException}
        - {tool: find}
        - {tool: find}
        - {token: Fine}
        - {complete: Fine}
      events: [http, tool.find, tool.find, http]
      requests:
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}, {assistant: '', tool_calls: [find, find]}, {tool: found}, {tool: found}]}
  - user: Hello
    mode: stream
    provider:
      - raw:
          - '{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"find","arguments":"{\"input\":"}}]}}]}'
          - '{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"find","arguments":"\"x\"}"}}]}}]}'
      - {reply: Fine}
    expect:
      outcome: error
      error: RuntimeException
      callbacks: [{error: RuntimeException}]
      events: [http]
      requests: [{messages: [{user: Hello}]}]
  - user: Hello
    mode: stream
    provider:
      - raw:
          - '{"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"find","arguments":"{\"input\":"}}]}}]}'
          - '{"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"\"x\"}"}}]}}]}'
          - '{"choices":[{"delta":{"tool_calls":[{"id":"b","function":{"name":"find","arguments":""}}]}}]}'
      - {reply: Fine}
    expect:
      outcome: ok
      text: Fine
      callbacks: [{tool: find}, {tool: find}, {token: Fine}, {complete: Fine}]
      events: [http, tool.find, tool.find, http]
      requests:
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}, {assistant: '', tool_calls: [find, find]}, {tool: found}, {tool: found}]}
