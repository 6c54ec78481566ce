title: Arguments that the second parse forgives, and some that it does not
framework: langchain4j
tools: {find: {result: found, input: int}}
client:
  tools: [find]
turns:
  - user: Hello
    provider: [{tool_calls: [{name: find, arguments: '{"input":7,}'}]}, {reply: Fine}]
    expect:
      outcome: ok
      text: Fine
      events: [http, tool.find, http]
      requests:
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}, {assistant: '', tool_calls: [find]}, {tool: found}]}
  - user: Hello
    provider: [{tool_calls: [{name: find, arguments: '"{\"input\":\" 7.0 \"}"'}]}, {reply: Fine}]
    expect:
      outcome: ok
      text: Fine
      events: [http, tool.find, http]
      requests:
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}, {assistant: '', tool_calls: [find]}, {tool: found}]}
  - user: Hello
    provider: [{tool_calls: [{name: find, arguments: '{"input":7.5}'}]}, {reply: Fine}]
    expect:
      outcome: error
      error: IllegalArgumentException
      events: [http]
      requests: [{messages: [{user: Hello}]}]
  - user: Hello
    provider: [{tool_calls: [{name: find, arguments: '{"input":true}'}]}, {reply: Fine}]
    expect:
      outcome: error
      error: IllegalArgumentException
      events: [http]
      requests: [{messages: [{user: Hello}]}]
  - user: Hello
    provider: [{tool_calls: [{name: find, arguments: ''}]}, {reply: Fine}]
    expect:
      outcome: error
      error: IllegalArgumentException
      events: [http]
      requests: [{messages: [{user: Hello}]}]
  - user: Hello
    provider: [{tool_calls: [{name: find, arguments: 'null'}]}, {reply: Fine}]
    expect:
      outcome: error
      error: NullPointerException
      events: [http]
      requests: [{messages: [{user: Hello}]}]
  - user: Hello
    provider: [{tool_calls: [{name: find, arguments: '[]'}]}, {reply: Fine}]
    expect:
      outcome: error
      error: RuntimeException
      events: [http]
      requests: [{messages: [{user: Hello}]}]
