title: The advisor context and the tool context each merge by key
title_zh: Advisor 上下文和工具上下文各自按键合并
about: >-
  A request carries two maps that the provider never sees. Advisor params become the context, which advisors
  read and the response brings back. The tool context travels in the options and reaches only tools. In each,
  a runtime key replaces the default of that name and leaves the others.
about_zh: 请求带着两个不会发给模型服务的 Map。Advisor 参数构成上下文，供各个 Advisor 读取，并随响应返回；工具上下文放在 options 里，只交给工具。在这两个 Map 里，运行时的键都只覆盖同名的默认值，其余保持不变。
covers: [SPEC-6, ASM-3, ASM-4, CHAIN-10, C12, C35]
tools: {orders: {result: none}}
client:
  tools: [orders]
  advisors: [{kind: observer}]
  context: {region: eu, plan: free}
  tool_context: {tenant: acme, role: guest}
turns:
  - user: My orders?
    context: {plan: pro}
    tool_context: {role: admin}
    provider: [{tool_calls: [{name: orders}]}, {reply: You have none}]
    expect:
      observed: [{context: {region: eu, plan: pro}}]
      tool_runs: [{name: orders, context: {tenant: acme, role: admin}}]
      context: {region: eu, plan: pro}
  - user: My orders?
    provider: [{tool_calls: [{name: orders}]}, {reply: You have none}]
    expect:
      observed: [{context: {region: eu, plan: free}}]
      tool_runs: [{name: orders, context: {tenant: acme, role: guest}}]
