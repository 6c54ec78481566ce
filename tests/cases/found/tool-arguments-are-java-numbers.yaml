# The expectations were measured on the Spring AI 1.1.3 jars.
title: A tool gets a decimal as Java writes it, and an int tool only a whole number
tools:
  t: {}
  n: {input: int}
client:
  tools: [t, n]
turns:
- user: Hi
  provider:
  - tool_calls:
    - {name: t, arguments: '{"input":1e10}'}
    - {name: n, arguments: '{"input":"abc"}'}
    - {name: n, arguments: '{"input":4.0}'}
  - {reply: ok}
  expect:
    outcome: ok
    text: ok
    error: null
    requests:
    - messages:
      - {user: Hi}
      model: deepseek-chat
      temperature: 0.7
      tools: [t, n]
    - messages:
      - {user: Hi}
      - assistant: ''
        tool_calls: [t, n, n]
      - {tool: ''}
      - {tool: '[The argument is no int.]'}
      - {tool: ''}
      model: deepseek-chat
      temperature: 0.7
      tools: [t, n]
    finish: STOP
    usage: {prompt: 60, completion: 4, total: 64}
    tool_runs:
    - name: t
      input: 1.0E10
      context: {}
    - name: n
      input: '4'
      context: {}
