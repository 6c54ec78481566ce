title: A reused options object hands one request's tools and tool context to the next
title_zh: 复用的 options 对象会把一个请求的工具和工具上下文带给下一个
about: >-
  Runtime options are held by reference, and assembly writes the request's tools and tool context into them.
  Kept in a constant, they carry those into the next request: here a visitor's request runs a tool as Ada.
  Tools given later replace the leaked ones, but the context stays. Build new options for each request, or
  make them the client's defaults, which are copied.
about_zh: 运行时 options 是按引用持有的，而组装会把本次请求的工具和工具上下文写进去。如果把它存成常量，这些内容就会带进下一个请求：本例中，访客的请求以 Ada 的身份执行了工具。之后传入的工具会替换泄漏的工具，上下文却依然留着。应当为每个请求新建 options，或者把它设为客户端默认值，后者每次都会复制。
covers: [SPEC-8, ASM-4, C11]
tools: {orders: {result: 3 orders}, clock: {result: noon}}
turns:
  - user: My orders?
    options: {reuse: shared, temperature: 0.2}
    tools: [orders]
    tool_context: {user: ada}
    provider: [{tool_calls: [{name: orders}]}, {reply: You have 3}]
    expect:
      tool_runs: [{name: orders, context: {user: ada}}]
      anomalies: []
  - user: I am a visitor. Any orders?
    options: {reuse: shared, temperature: 0.2}
    provider: [{tool_calls: [{name: orders}]}, {reply: You have 3}]
    expect:
      requests: [{tools: [orders]}, {tools: [orders]}]
      tool_runs: [{name: orders, context: {user: ada}}]
      anomalies: [tool-context-leaked]
  - user: The time?
    options: {reuse: shared, temperature: 0.2}
    tools: [clock]
    provider: [{tool_calls: [{name: clock}]}, {reply: Noon}]
    expect:
      requests: [{tools: [clock]}, {tools: [clock]}]
      tool_runs: [{name: clock, context: {user: ada}}]
      anomalies: [tool-context-leaked]
