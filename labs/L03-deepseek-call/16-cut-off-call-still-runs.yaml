title: A tool call on a stream that closed early still runs
title_zh: 流提前关闭，其中的工具调用照样执行
about: >-
  Tool-call chunks are collected until the finish reason arrives, or until the stream ends. A clean close
  therefore releases a call that the model never finished. Its blank arguments are read as an empty object,
  and the tool runs without its input.
about_zh: 工具调用的分片会一直缓存到结束原因到达或流结束为止。所以连接正常关闭时，模型尚未写完的调用也会被放行。空白的参数被当作空对象，工具就在没有输入的情况下执行了。
covers: [SSE-3]
tools: {pay: {result: paid}}
client:
  tools: [pay]
turns:
  - user: Pay
    mode: stream
    provider: [{tool_calls: [{name: pay, arguments: ''}], end: close}, {reply: Paid}]
    expect:
      outcome: ok
      text: Paid
      events: [http, tool.pay, http]
      requests:
        - {messages: [{user: Pay}], tools: [pay]}
        - {messages: [{user: Pay}, {assistant: null, tool_calls: [pay]}, {tool: '"paid"'}], tools: [pay]}
