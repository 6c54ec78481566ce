# The expectations were measured on the Spring AI 1.1.3 jars.
title: A later round's usage is dropped if its total is zero
tools:
  t: {}
client:
  tools: [t]
turns:
- user: Hi
  provider:
  - tool_calls:
    - {name: t}
  - raw: ['{"id": "r", "choices": [{"index": 0, "message": {"content": "a"}}], "usage": {"prompt_tokens": 2, "completion_tokens": 4, "total_tokens": 0}}']
  expect:
    outcome: ok
    text: a
    error: null
    requests:
    - messages:
      - {user: Hi}
      model: deepseek-chat
      temperature: 0.7
      tools: [t]
    - messages:
      - {user: Hi}
      - assistant: ''
        tool_calls: [t]
      - {tool: ''}
      model: deepseek-chat
      temperature: 0.7
      tools: [t]
    usage: {prompt: 10, completion: 1, total: 11}
    tool_runs:
    - name: t
      input: x
      context: {}
