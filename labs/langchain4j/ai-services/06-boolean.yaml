title: A Boolean method takes true or false in any case, but not the word positive
title_zh: Boolean 方法接受任意大小写的 true 或 false，却不接受 positive
about: >-
  The return type changes the prompt: an instruction to answer true or false is added to the question. It
  never says which of positive and negative is true, and a model that answers in the question's own words
  fails the parse.
about_zh: 返回类型会改动提示词：问题后面被追加了一句“只回答 true 或 false”。它并不说明正面和负面哪个算 true；模型若按问题的用词作答，解析就会失败。
framework: langchain4j
covers: [LC-15, LC-18, LC-22, L14, L17]
turns:
  - user: 'Is this review positive: {{review}}'
    user_params: {review: Great phone}
    returns: boolean
    provider: [{reply: 'true'}]
    expect:
      outcome: ok
      value: true
      events: [http]
      requests: [{messages: [{user: 'Is this review positive: Great phone', format: boolean}]}]
  - user: Is it raining
    returns: boolean
    provider: [{reply: " FALSE\n"}]
    expect:
      outcome: ok
      value: false
      events: [http]
      requests: [{messages: [{user: Is it raining, format: boolean}]}]
  - user: Positive or negative
    returns: boolean
    provider: [{reply: positive}]
    expect:
      outcome: error
      error: OutputParsingException
      message: positive
      events: [http]
      requests: [{messages: [{user: Positive or negative, format: boolean}]}]
