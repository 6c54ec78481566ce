title: The model is told when a tool throws, but a bad argument ends the call
title_zh: 工具抛出异常时模型会被告知，参数错误却终止调用
about: >-
  What a tool throws becomes its result. An argument that cannot be converted ends the call instead, after
  the tool call was stored and before any result is.
about_zh: 工具抛出的异常会成为它的结果。无法转换的参数则终止调用：此时工具调用已经入库，结果却还没有。
framework: langchain4j
covers: [LC-26, LC-28, LC-43, LC-44, scenario-10]
client:
  advisors: [{kind: memory}]
  tools: [lookup, square]
tools: {lookup: {throws: checked}, square: {input: int, result: '49'}}
turns:
  - user: Look it up
    conversation: a
    provider: [{tool_calls: [{name: lookup}]}, {reply: It failed}]
    expect:
      outcome: ok
      text: It failed
      events: [memory.read, memory.write, http, memory.write, tool.lookup, memory.write, memory.read, http, memory.write]
      requests:
        - {messages: [{user: Look it up}], tools: [lookup, square]}
        - messages: [{user: Look it up}, {assistant: "", tool_calls: [lookup]}, {tool: tool failed}]
          tools: [lookup, square]
      memory:
        a: [{user: Look it up}, {assistant: "", tool_calls: [lookup]}, {tool: tool failed}, {assistant: It failed}]
  - user: Square it
    conversation: b
    provider: [{tool_calls: [{name: square, arguments: '{"input":"abc"}'}]}, {reply: Sorry}]
    expect:
      outcome: error
      text: ""
      error: IllegalArgumentException
      message: not convertable
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Square it}], tools: [lookup, square]}]
      memory:
        a: [{user: Look it up}, {assistant: "", tool_calls: [lookup]}, {tool: tool failed}, {assistant: It failed}]
        b: [{user: Square it}, {assistant: "", tool_calls: [square]}]
