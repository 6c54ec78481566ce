title: A save that fails after its delete loses no history
title_zh: 保存在删除之后失败，历史也不会丢
about: >-
  Each save deletes the whole conversation and inserts it again. The stock repository does both in one
  transaction, so a failure in between brings the old rows back. A home-made repository without that
  transaction would lose the conversation here.
about_zh: 每次保存都先删除整个会话，再重新插入。自带的仓库把这两步放在同一个事务里，所以中途失败时旧的行会恢复。自己写的仓库若没有这个事务，在这里就会丢掉整个会话。
covers: [JDBC-2, WIN-1]
memory: {store: sql, initial: {a: [{user: Q1}, {assistant: A1}]}}
client:
  advisors: [{kind: memory}]
turns:
  - user: Q2
    conversation: a
    fail: [store.insert]
    expect:
      outcome: error
      message: injected fault
      requests: []
      memory: {a: [{user: Q1}, {assistant: A1}]}
