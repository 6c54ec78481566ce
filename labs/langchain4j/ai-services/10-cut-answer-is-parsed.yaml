title: An answer cut by the token limit is parsed like a whole one
title_zh: 被 token 上限截断的回答照常解析
about: >-
  Nothing reads the finish reason. A list that was cut in its second item is returned as a list of two. When
  a parse does fail, the answer is in memory already.
about_zh: 没有任何环节检查结束原因。在第二项中途被截断的列表，会作为两项的列表返回。即使解析失败，回答也早已写入记忆。
framework: langchain4j
covers: [LC-22, LC-28, LC-48, L18]
client:
  advisors: [{kind: memory}]
turns:
  - user: Name five colours
    returns: list
    conversation: a
    provider: [{reply: "red\nblu", finish: length}]
    expect:
      outcome: ok
      value: [red, blu]
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Name five colours, format: list}]}]
      memory: {a: [{user: Name five colours, format: list}, {assistant: "red\nblu"}]}
  - user: How many was that
    returns: int
    conversation: b
    provider: [{reply: About two}]
    expect:
      outcome: error
      error: OutputParsingException
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: How many was that, format: int}]}]
      memory:
        a: [{user: Name five colours, format: list}, {assistant: "red\nblu"}]
        b: [{user: How many was that, format: int}, {assistant: About two}]
