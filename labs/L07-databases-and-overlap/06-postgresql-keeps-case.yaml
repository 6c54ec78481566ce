title: On PostgreSQL the same two ids stay apart
title_zh: 在 PostgreSQL 上，同样的两个 ID 互不相干
about: >-
  This is the previous lab on another database. PostgreSQL compares the ids exactly, as the in-memory store
  does. Tests on either will not show what MySQL does in production.
about_zh: 这是把上一个实验换到另一种数据库上。PostgreSQL 和内存仓库一样精确比较 ID，所以用它们做测试，发现不了生产环境里 MySQL 的问题。
covers: [JDBC-1]
memory: {store: sql, database: postgresql, initial: {aB3x: [{user: My code is 1234}, {assistant: Noted}]}}
client:
  advisors: [{kind: memory}]
turns:
  - user: I am someone else
    conversation: Ab3X
    provider: [{reply: Hello}]
    expect:
      requests: [{messages: [{user: I am someone else}]}]
      memory:
        aB3x: [{user: My code is 1234}, {assistant: Noted}]
        Ab3X: [{user: I am someone else}, {assistant: Hello}]
