title: A stream is read on after [DONE]
framework: langchain4j
turns:
  - user: Hello
    mode: stream
    provider:
      - raw:
          - '[DONE]'
          - '{'
          - '{"choices":[{"delta":{"content":"late"}}]}'
      - {reply: Fine}
    expect:
      outcome: error
      error: RuntimeException
      text: late
      callbacks: [{error: RuntimeException}, {token: late}, {complete: late}]
      events: [http]
      requests: [{messages: [{user: Hello}]}]
