title: entity() adds its format instruction after the last advisor
title_zh: entity() 的格式说明在最后一个 Advisor 之后才加入
about: >-
  The instruction travels in the context, and is appended to the question just before the model is called. No
  advisor sees it in a message, and memory stores the question without it. The converter strips a code fence
  before it parses, while memory keeps the answer as it came. The bracketed sentence stands for Spring AI's
  own wording.
about_zh: 格式说明放在上下文里传递，直到调用模型之前才追加到问题后面。任何 Advisor 都不会在消息里看到它，记忆存下的问题也不带它。转换器解析之前会去掉代码围栏，记忆保存的则是原样的回答。方括号里的句子代表 Spring AI 自己的措辞。
covers: [VIEW-3, VIEW-5, C4]
client:
  advisors: [{kind: memory}, {kind: observer, order: 2147483646}]
turns:
  - user: Who wrote it?
    conversation: a
    view: entity
    provider: [{reply: "```json\n{\"name\": \"Ada\", \"age\": 36}\n```"}]
    expect:
      value: {name: Ada, age: 36}
      observed: [{messages: [{user: 'Who wrote it?'}]}]
      requests: [{messages: [{user: "Who wrote it?\n[Reply with bare JSON that fits the schema of Person.]"}]}]
      memory: {a: [{user: 'Who wrote it?'}, {assistant: "```json\n{\"name\": \"Ada\", \"age\": 36}\n```"}]}
