# The expectations were measured on the Spring AI 1.1.3 jars.
title: Jackson keeps a number's spelling, reads any digits, and checks the range first
turns:
- user: Hi
  view: entity
  provider:
  - {reply: '{"name": 1.50, "age": "٤"}'}
  expect:
    outcome: ok
    text: ''
    value: {name: '1.50', age: 4}
    error: null
    requests:
    - messages:
      - user: "Hi\n[Reply with bare JSON that fits the schema of Person.]"
      model: deepseek-chat
      temperature: 0.7
    finish: STOP
    usage: {prompt: 10, completion: 1, total: 11}
    context: {spring.ai.chat.client.output.format: '[Reply with bare JSON that fits the schema of Person.]'}
- user: Hi
  view: entity
  provider:
  - {reply: '{"name": "a", "age": 2147483647.5}'}
  expect:
    outcome: error
    text: ''
    error: RuntimeException
    requests:
    - messages:
      - user: "Hi\n[Reply with bare JSON that fits the schema of Person.]"
      model: deepseek-chat
      temperature: 0.7
    finish: STOP
    usage: {prompt: 10, completion: 1, total: 11}
    context: {spring.ai.chat.client.output.format: '[Reply with bare JSON that fits the schema of Person.]'}
