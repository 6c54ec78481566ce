title: A repository whose saveAll only inserts multiplies the history
title_zh: saveAll 只做插入的仓库，会让历史成倍增长
about: >-
  saveAll is given the whole window, not the new messages, and must replace what is stored. A repository that
  just inserts stores everything again at each write. Two turns leave 15 rows, and the copies are sent to the
  model.
about_zh: 传给 saveAll 的是整个窗口，而不只是新消息，它必须替换已存的内容。只做插入的仓库每次写入都会把所有消息再存一遍。两轮对话就留下 15 行，这些副本还会发给模型。
covers: [WIN-1, C41]
memory: {store: sql, variant: append-only}
client:
  advisors: [{kind: memory}]
turns:
  - user: Q1
    conversation: a
    provider: [{reply: A1}]
    expect:
      memory: {a: [{user: Q1}, {user: Q1}, {assistant: A1}]}
  - user: Q2
    conversation: a
    provider: [{reply: A2}]
    expect:
      requests: [{messages: [{user: Q1}, {user: Q1}, {assistant: A1}, {user: Q2}]}]
      memory:
        a: [{user: Q1}, {user: Q1}, {assistant: A1},
            {user: Q1}, {user: Q1}, {assistant: A1}, {user: Q2},
            {user: Q1}, {user: Q1}, {assistant: A1}, {user: Q1}, {user: Q1}, {assistant: A1}, {user: Q2}, {assistant: A2}]
