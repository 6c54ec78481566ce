title: Integer and enum methods forgive small slips but no extra words
title_zh: 整数和枚举容忍小偏差，却不容忍多余的词
about: >-
  The parsers trim, ignore case and accept 42.0, but they do not search the text. One polite word around the
  value is an OutputParsingException, and nothing asks the model again.
about_zh: 解析器会去掉首尾空白、忽略大小写，也接受 42.0，但不会在文本里查找。值的前后多一个客套词就是 OutputParsingException，而且不会再问模型一次。
framework: langchain4j
covers: [LC-15, LC-18, LC-22, L14]
turns:
  - user: Six times seven
    returns: int
    provider: [{reply: '42'}]
    expect:
      outcome: ok
      value: 42
      events: [http]
      requests: [{messages: [{user: Six times seven, format: int}]}]
  - user: Six times seven
    returns: int
    provider: [{reply: ' 42.0 '}]
    expect:
      outcome: ok
      value: 42
      events: [http]
      requests: [{messages: [{user: Six times seven, format: int}]}]
  - user: Six times seven
    returns: int
    provider: [{reply: It is 42}]
    expect:
      outcome: error
      error: OutputParsingException
      message: It is 42
      events: [http]
      requests: [{messages: [{user: Six times seven, format: int}]}]
  - user: Rate the review
    returns: enum
    provider: [{reply: '[positive]'}]
    expect:
      outcome: ok
      value: POSITIVE
      events: [http]
      requests: [{messages: [{user: Rate the review, format: enum}]}]
  - user: Rate the review
    returns: enum
    provider: [{reply: Mostly NEUTRAL}]
    expect:
      outcome: error
      error: OutputParsingException
      message: Mostly NEUTRAL
      events: [http]
      requests: [{messages: [{user: Rate the review, format: enum}]}]
