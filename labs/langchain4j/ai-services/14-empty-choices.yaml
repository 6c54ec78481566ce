title: A 200 with no choices is a server error that is not retried
title_zh: 没有 choices 的 200 算服务端错误，但不重试
about: >-
  It has the class of a 5xx, but it is thrown after the retry block has ended.
about_zh: 异常类型与 5xx 相同，但它是在重试代码块结束之后才抛出的。
framework: langchain4j
covers: [LC-48, scenario-6]
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    conversation: a
    provider: [{raw: ['{"id":"c","model":"deepseek-chat","choices":[]}']}]
    expect:
      outcome: error
      text: ""
      error: InternalServerException
      message: no choices
      events: [memory.read, memory.write, http]
      requests: [{messages: [{user: Hello}]}]
      memory: {a: [{user: Hello}]}
