title: An advisor written for one mode is absent from the other
title_zh: 只为一种模式编写的 Advisor，在另一种模式里并不存在
about: >-
  Call and stream have separate chains, filled by the interface that each advisor implements. A check written
  as a CallAdvisor stops running on the day that an endpoint starts to stream. Nothing warns of it.
about_zh: 同步调用和流式调用各有一条链，Advisor 按自己实现的接口进入其中。只实现了 CallAdvisor 的检查，从接口改成流式的那天起就不再执行，而且没有任何警告。
covers: [CHAIN-2]
client:
  advisors:
    - {kind: probe, name: on-call, order: 1, only: call}
    - {kind: probe, name: on-stream, order: 2, only: stream}
    - {kind: probe, name: both, order: 3}
turns:
  - user: Hello
    provider: [{reply: Hi}]
    expect:
      events: [on-call.before, both.before, http, both.after, on-call.after]
  - user: Hello
    mode: stream
    provider: [{reply: Hi}]
    expect:
      events: [on-stream.before, both.before, http, both.after, on-stream.after]
