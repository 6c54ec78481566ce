title: A broken stream reports an error, then completes and stores the partial answer
title_zh: 中断的流先报错，随后照常完成并写入残缺的回答
about: >-
  The parser reports the broken connection and returns, and the HTTP client takes that for the end of the
  body. Code that trusts onCompleteResponse sees a success. In turn 2 the body ends cleanly but early, and
  there is no error at all.
about_zh: 解析器报告连接中断后正常返回，HTTP 客户端便以为响应体结束了。只信 onCompleteResponse 的代码看到的是成功。第 2 轮的响应体提前却正常地结束，连错误都没有。
framework: langchain4j
covers: [LC-27, LC-51, LC-52, scenario-4]
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    mode: stream
    conversation: a
    provider: [{reply: [Hi, ' the'], end: reset}]
    expect:
      outcome: error
      text: Hi the
      error: LangChain4jException
      callbacks: [{token: Hi}, {token: ' the'}, {error: LangChain4jException}, {complete: Hi the}]
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Hello}]}]
      memory: {a: [{user: Hello}, {assistant: Hi the}]}
  - user: Hello
    mode: stream
    conversation: b
    provider: [{reply: [Hi, ' the'], end: close}]
    expect:
      outcome: ok
      text: Hi the
      callbacks: [{token: Hi}, {token: ' the'}, {complete: Hi the}]
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Hello}]}]
      memory: {a: [{user: Hello}, {assistant: Hi the}], b: [{user: Hello}, {assistant: Hi the}]}
