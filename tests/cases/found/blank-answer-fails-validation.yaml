# The expectations were measured on the Spring AI 1.1.3 jars.
title: A blank answer fails validation, and throws nothing
client:
  advisors:
  - {kind: validation, repeats: 1}
turns:
- user: Hi
  provider:
  - {times: 2}
  expect:
    outcome: ok
    text: ''
    error: null
    requests:
    - messages:
      - {user: Hi}
      model: deepseek-chat
      temperature: 0.7
    - messages:
      - user: "Hi\n[The last output failed validation.]"
      model: deepseek-chat
      temperature: 0.7
    finish: STOP
    usage: {prompt: 10, completion: 0, total: 10}
