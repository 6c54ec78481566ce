title: An advisor at order 0 sees the history; one outside memory does not
title_zh: order 为 0 的 Advisor 看得到历史，记忆外层的看不到
about: >-
  Memory's default order is close to the highest precedence, so the logger and most home-made advisors run
  inside it. They get the Prompt with the history added, and a log of it holds the whole conversation.
  Observers on both sides see the model's default options, because a client with none starts from a copy of
  those.
about_zh: 记忆的默认 order 接近最高优先级，所以日志 Advisor 和大多数自己写的 Advisor 都在它的内层。它们拿到的 Prompt 已经带上历史，记下的日志也就包含整段对话。两侧的观察者都能看到模型的默认 options，因为客户端没有设置 options 时，用的就是它的副本。
covers: [SPEC-2, DS-3, MEM-2, LOG-1, C32, C45]
memory: {initial: {a: [{user: I am Ada}, {assistant: Hello Ada}]}}
client:
  advisors:
    - {kind: logger}
    - {kind: memory}
turns:
  - user: Who am I?
    conversation: a
    advisors: [{kind: observer, name: inner}]
    provider: [{reply: Ada}]
    expect:
      events: [memory.read, memory.write, inner.before, http, memory.write]
      observed:
        - {messages: [{user: I am Ada}, {assistant: Hello Ada}, {user: 'Who am I?'}], model: deepseek-chat, temperature: 0.7}
  - user: Sure?
    conversation: a
    advisors: [{kind: observer, name: outer, order: highest}]
    provider: [{reply: Quite}]
    expect:
      events: [outer.before, memory.read, memory.write, http, memory.write]
      observed: [{messages: [{user: 'Sure?'}], model: deepseek-chat, temperature: 0.7}]
