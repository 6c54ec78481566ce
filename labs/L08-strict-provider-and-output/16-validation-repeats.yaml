title: The validation advisor asks again, and memory sees only the last answer
title_zh: 校验 Advisor 会重新提问，记忆只看到最后一个回答
about: >-
  The advisor sits just outside the model and checks the text against the schema. It repeats the request with
  the error appended, without showing the model what it wrote. Memory is further out and stores one clean
  turn. The usage covers only the last request, though both are billed.
about_zh: 这个 Advisor 紧挨着模型，按 Schema 校验文本。校验失败就把错误追加到问题后面重新请求，但不会让模型看到它上次写了什么。记忆在更外层，存下的是干净的一轮。两次请求都要计费，用量却只包含最后一次。
covers: [VAL-1, VAL-2, C37]
client:
  advisors: [{kind: memory}, {kind: validation}]
turns:
  - user: Who wrote it?
    conversation: a
    view: entity
    provider: [{reply: '{"name": "Ada"}'}, {reply: '{"name": "Ada", "age": 36}'}]
    expect:
      value: {name: Ada, age: 36}
      requests:
        - messages: [{user: "Who wrote it?\n[Reply with bare JSON that fits the schema of Person.]"}]
        - messages:
            - user: "Who wrote it?\n[The last output failed validation.]\n[Reply with bare JSON that fits the schema of Person.]"
      usage: {prompt: 10, completion: 1, total: 11}
      memory: {a: [{user: 'Who wrote it?'}, {assistant: '{"name": "Ada", "age": 36}'}]}
