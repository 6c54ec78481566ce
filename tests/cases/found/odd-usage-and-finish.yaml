# The expectations were measured on the Spring AI 1.1.3 jars.
title: A finish reason is trimmed, and a negative count is no count
turns:
- user: Hi
  mode: stream
  provider:
  - raw: ['{"id": "r", "choices": [{"delta": {"content": "a"}, "finish_reason": " stop"}], "usage": {"prompt_tokens": 2, "completion_tokens": -1, "total_tokens": 3}}']
  expect:
    outcome: ok
    text: a
    error: null
    requests:
    - messages:
      - {user: Hi}
      model: deepseek-chat
      temperature: 0.7
    finish: STOP
    usage: {prompt: 2, completion: 0, total: 3}
