title: A PriorityOrdered advisor goes first, whatever its order
title_zh: 实现了 PriorityOrdered 的 Advisor 总排在最前，与 order 无关
about: >-
  The chain is sorted by Spring's OrderComparator, which looks at the PriorityOrdered interface before the
  number. An advisor at order 100 that implements it ends up outside one at the highest precedence.
about_zh: 链是用 Spring 的 OrderComparator 排序的，它先看是否实现了 PriorityOrdered 接口，再比较数值。所以 order 为 100 但实现了该接口的 Advisor，会排在最高优先级的 Advisor 外面。
covers: [CHAIN-4]
client:
  advisors:
    - {kind: probe, name: priority, order: 100, priority: true}
    - {kind: probe, name: highest, order: highest}
turns:
  - user: Hello
    provider: [{reply: Hi}]
    expect:
      events: [priority.before, highest.before, http, highest.after, priority.after]
