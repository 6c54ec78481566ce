title: Answers at the edge of each parser
framework: langchain4j
turns:
  - user: Hello
    returns: int
    provider: [{reply: '{"value": "4.2e1"}'}]
    expect:
      outcome: ok
      value: 42
      events: [http]
      requests: [{messages: [{user: Hello, format: int}]}]
  - user: Hello
    returns: int
    provider: [{reply: '2147483648'}]
    expect:
      outcome: error
      error: OutputParsingException
      events: [http]
      requests: [{messages: [{user: Hello, format: int}]}]
  - user: Hello
    returns: int
    provider: [{reply: '{"value":'}]
    expect:
      outcome: error
      error: RuntimeException
      events: [http]
      requests: [{messages: [{user: Hello, format: int}]}]
  - user: Hello
    returns: enum
    provider: [{reply: '[[neutral]]'}]
    expect:
      outcome: error
      error: OutputParsingException
      events: [http]
      requests: [{messages: [{user: Hello, format: enum}]}]
  - user: Hello
    returns: boolean
    provider: [{reply: '{"value": true}'}]
    expect:
      outcome: ok
      value: true
      events: [http]
      requests: [{messages: [{user: Hello, format: boolean}]}]
  - user: Hello
    returns: list
    provider: [{reply: '[1e2, null, {"k": [1.5, 1e10]}]'}]
    expect:
      outcome: ok
      value: ['100.0', 'null', '{"k":[1.5,1.0E10]}']
      events: [http]
      requests: [{messages: [{user: Hello, format: list}]}]
  - user: Hello
    returns: list
    provider: [{reply: "[a]\n[b]"}]
    expect:
      outcome: ok
      value: ['[a]', '[b]']
      events: [http]
      requests: [{messages: [{user: Hello, format: list}]}]
  - user: Hello
    returns: list
    provider: [{reply: ' '}]
    expect:
      outcome: ok
      value: []
      events: [http]
      requests: [{messages: [{user: Hello, format: list}]}]
  - user: Hello
    returns: person
    provider: [{reply: '{"name": "A}", "age": 1} and {"x": 1}'}]
    expect:
      outcome: ok
      value: {name: 'A}', age: 1}
      events: [http]
      requests: [{messages: [{user: Hello, format: person}]}]
  - user: Hello
    returns: person
    provider: [{reply: 'So {{"name": "A"}}'}]
    expect:
      outcome: error
      error: OutputParsingException
      events: [http]
      requests: [{messages: [{user: Hello, format: person}]}]
  - user: Hello
    returns: person
    provider: [{reply: 'null'}]
    expect:
      outcome: ok
      value: null
      events: [http]
      requests: [{messages: [{user: Hello, format: person}]}]
