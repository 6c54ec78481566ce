# The expectations were measured on the Spring AI 1.1.3 jars.
title: Spring's SSE reader skips empty data lines
turns:
- user: Hi
  mode: stream
  provider:
  - raw:
    - "\n"
    - '{"id": "r", "choices": [{"delta": {"content": "a"}}]}'
    - "\n[DONE]\n"
    - '{'
  expect:
    outcome: ok
    text: a
    error: null
    requests:
    - messages:
      - {user: Hi}
      model: deepseek-chat
      temperature: 0.7
    usage: {prompt: 0, completion: 0, total: 0}
