title: On a stream, before() cannot see the caller's ThreadLocal
title_zh: 流式调用时，before() 看不到调用方的 ThreadLocal
about: >-
  On a call every advisor runs on the caller's thread. On a stream BaseAdvisor moves before() to a Reactor
  worker, where the security context, the MDC and any other ThreadLocal are empty. Read such values in the
  controller and pass them as advisor params.
about_zh: 同步调用时，所有 Advisor 都在调用方的线程上执行。流式调用时，BaseAdvisor 把 before() 切换到 Reactor 的工作线程，那里的安全上下文、MDC 以及其他 ThreadLocal 都是空的。应当在 Controller 里取出这些值，再作为 Advisor 参数传入。
covers: [BASE-1, BASE-3]
client:
  advisors: [{kind: thread-local}]
turns:
  - user: Hello
    thread_local: acme
    provider: [{reply: Hi}]
    expect:
      outcome: ok
      context: {thread_local: acme}
  - user: Hello
    mode: stream
    thread_local: acme
    provider: [{reply: Hi}]
    expect:
      outcome: ok
      context: {thread_local: 'null'}
