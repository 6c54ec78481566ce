title: With both flags, reasoning is streamed, stored and sent back on every later request
title_zh: 两个开关都打开后，推理内容会流式送达、入库并在之后的请求里回传
about: >-
  returnThinking keeps the reasoning on the message, and sendThinking puts it back on the wire. One without
  the other sends nothing.
about_zh: returnThinking 把推理内容保留在消息上，sendThinking 再把它写回请求。只开其中一个，什么也不会回传。
framework: langchain4j
covers: [LC-27, LC-56, LC-57]
client:
  advisors: [{kind: memory}]
  tools: [weather]
model: {return_thinking: true, send_thinking: true}
tools: {weather: {result: sunny}}
turns:
  - user: Weather
    mode: stream
    conversation: a
    provider:
      - {reasoning: [Ask, ' first'], tool_calls: [{name: weather}]}
      - {reasoning: Got it, reply: [It is, ' sunny']}
    expect:
      outcome: ok
      text: It is sunny
      callbacks:
        - {thinking: Ask}
        - {thinking: ' first'}
        - {tool: weather}
        - {thinking: Got it}
        - {token: It is}
        - {token: ' sunny'}
        - {complete: It is sunny}
      events: [memory.read, memory.write, http, memory.write, tool.weather, memory.write, memory.read, http, memory.write]
      requests:
        - {messages: [{user: Weather}], tools: [weather]}
        - messages: [{user: Weather}, {assistant: "", tool_calls: [weather], reasoning: Ask first}, {tool: sunny}]
          tools: [weather]
      memory:
        a:
          - {user: Weather}
          - {assistant: "", tool_calls: [weather], reasoning: Ask first}
          - {tool: sunny}
          - {assistant: It is sunny, reasoning: Got it}
  - user: Thanks
    conversation: a
    provider: [{reasoning: Be kind, reply: Welcome}]
    expect:
      outcome: ok
      text: Welcome
      events: [memory.read, memory.write, http, memory.write]
      requests:
        - messages:
            - {user: Weather}
            - {assistant: "", tool_calls: [weather], reasoning: Ask first}
            - {tool: sunny}
            - {assistant: It is sunny, reasoning: Got it}
            - {user: Thanks}
          tools: [weather]
      memory:
        a:
          - {user: Weather}
          - {assistant: "", tool_calls: [weather], reasoning: Ask first}
          - {tool: sunny}
          - {assistant: It is sunny, reasoning: Got it}
          - {user: Thanks}
          - {assistant: Welcome, reasoning: Be kind}
