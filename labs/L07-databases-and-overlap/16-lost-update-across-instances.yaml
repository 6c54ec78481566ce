title: The JDBC transaction does not prevent a lost update
title_zh: JDBC 的事务防不住更新丢失
about: >-
  The transaction covers the delete and the insert, but not the read before them. Here two instances store
  their answers at the same moment, and one answer disappears although both callers got theirs. A lock inside
  one process would not help.
about_zh: 事务只包含删除和插入，不包含之前的读取。这里两个实例同时写入各自的回答，两个调用方都拿到了回答，表里却少了一个。进程内的锁对此无能为力。
covers: [WIN-4, JDBC-2]
memory: {store: sql}
client:
  advisors: [{kind: memory}]
schedule: [A http, B http, A reads, B reads, A saves, B saves]
turns:
  - name: A
    instance: one
    user: Q1
    conversation: a
    provider: [{reply: A1}]
    expect: {outcome: ok, text: A1}
  - name: B
    instance: two
    user: Q2
    conversation: a
    provider: [{reply: A2}]
    expect:
      outcome: ok
      text: A2
      memory: {a: [{user: Q1}, {user: Q2}, {assistant: A2}]}
      anomalies: [lost-update, interleaved-turns]
