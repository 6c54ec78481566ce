title: An object is found behind prose, but an extra field fails
title_zh: 对象可以藏在散文之后，但多一个字段就失败
about: >-
  The parser looks for a JSON block when the whole reply is not one, so prose does no harm. Unknown fields
  fail on purpose. Spring AI makes the opposite choice on both.
about_zh: 整段回答不是 JSON 时，解析器会在其中寻找 JSON 块，所以散文无妨。未知字段则有意判为失败。Spring AI 在这两点上的选择正好相反。
framework: langchain4j
covers: [LC-20, LC-22, L14, scenario-8]
turns:
  - user: Describe the customer
    returns: person
    provider: [{reply: '{"name": "A", "age": 30}'}]
    expect:
      outcome: ok
      value: {name: A, age: 30}
      events: [http]
      requests: [{messages: [{user: Describe the customer, format: person}]}]
  - user: Describe the customer
    returns: person
    provider: [{reply: '{"name": "A", "age": 30, "city": "Oslo"}'}]
    expect:
      outcome: error
      error: OutputParsingException
      message: Oslo
      events: [http]
      requests: [{messages: [{user: Describe the customer, format: person}]}]
  - user: Describe the customer
    returns: person
    provider: [{reply: 'Here it is: {"name": "A", "age": 30}'}]
    expect:
      outcome: ok
      value: {name: A, age: 30}
      events: [http]
      requests: [{messages: [{user: Describe the customer, format: person}]}]
