title: A refusal, two choices, a number for text, the reasoning alias, and tool calls with and without a type
framework: langchain4j
tools: {find: {result: found}}
client:
  tools: [find]
  advisors: [{kind: memory}]
memory: {window: 1}
model: {return_thinking: true}
turns:
  - user: Hello
    provider:
      - raw:
          - '{"choices":[{"message":{"refusal":"No"}}]}'
      - {reply: Fine}
    expect:
      outcome: error
      error: ContentFilteredException
      events: [memory.read, memory.write, http]
      requests: [{messages: [{user: Hello}]}]
      memory: {default: [{user: Hello}]}
  - user: Hello
    provider:
      - raw:
          - '{"choices":[{"message":{"content":"Hi"}},{"message":{"content":"Hi"}}]}'
      - {reply: Fine}
    expect:
      outcome: error
      error: InternalServerException
      events: [memory.read, memory.write, http]
      requests: [{messages: [{user: Hello}, {user: Hello}]}]
      memory: {default: [{user: Hello}]}
  - user: Hello
    provider:
      - raw:
          - '{"choices":[{"message":{"content":5}}]}'
      - {reply: Fine}
    expect:
      outcome: ok
      text: '5'
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Hello}, {user: Hello}]}]
      memory: {default: [{assistant: '5'}]}
  - user: Hello
    provider:
      - raw:
          - '{"choices":[{"message":{"content":"Hi","reasoning":"Hm"}}]}'
      - {reply: Fine}
    expect:
      outcome: ok
      text: Hi
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{assistant: '5'}, {user: Hello}]}]
      memory: {default: [{assistant: Hi, reasoning: Hm}]}
  - user: Hello
    provider:
      - raw:
          - '{"choices":[{"message":{"tool_calls":[{"id":"a","function":{"name":"find","arguments":"{}"}}]}}]}'
      - {reply: Fine}
    expect:
      outcome: ok
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{assistant: Hi}, {user: Hello}]}]
      memory: {default: [{assistant: ''}]}
  - user: Hello
    provider:
      - raw:
          - '{"choices":[{"message":{"tool_calls":[{"id":"a","type":"function","function":{"name":"find","arguments":"{}"}}]}}]}'
      - {reply: Fine}
    expect:
      outcome: error
      error: IllegalArgumentException
      events: [memory.read, memory.write, http, memory.write, tool.find, memory.write, memory.read]
      requests: [{messages: [{assistant: ''}, {user: Hello}]}]
