title: A sole parameter is sent as the user message, and nothing is kept without memory
title_zh: 唯一的参数就是用户消息；没有记忆就什么都不保留
about: >-
  AiServices.build returns a JDK proxy, and every method of the interface lands in one handler. With one
  plain String parameter, the handler sends it as the only message and returns the answer's text. Empty
  content comes back as null.
about_zh: AiServices.build 返回一个 JDK 动态代理，接口的每个方法都落到同一个处理器里。只有一个普通 String 参数时，处理器把它作为唯一的消息发出，并返回回答的文本。内容为空时返回 null。
framework: langchain4j
covers: [LC-5, LC-7, LC-14, L6, L8, L10, L13]
model: {options: {model: deepseek-chat, temperature: 0.7}}
turns:
  - user: Hello
    provider: [{reply: Hi there}]
    expect:
      outcome: ok
      text: Hi there
      events: [http]
      requests: [{messages: [{user: Hello}], model: deepseek-chat, temperature: 0.7}]
  - user: 'Check {"a": {"b": 1}} and {name}'
    provider: [{reply: Valid}]
    expect:
      outcome: ok
      text: Valid
      events: [http]
      requests: [{messages: [{user: 'Check {"a": {"b": 1}} and {name}'}], model: deepseek-chat, temperature: 0.7}]
  - user: Say nothing
    provider: [{reply: ""}]
    expect:
      outcome: ok
      text: ""
      value: null
      events: [http]
      requests: [{messages: [{user: Say nothing}], model: deepseek-chat, temperature: 0.7}]
