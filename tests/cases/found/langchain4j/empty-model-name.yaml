title: An empty model name is left out of the request
framework: langchain4j
model:
  options: {model: ""}
turns:
  - user: Hello
    provider: [{reply: Hi}]
    expect:
      outcome: ok
      text: Hi
      events: [http]
      requests: [{messages: [{user: Hello}], model: null}]
