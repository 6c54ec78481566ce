title: The stock MySQL dialect works
title_zh: 自带的 MySQL 方言可以正常使用
about: >-
  Tutorials replace the MySQL dialect because its query has a limit parameter that nothing binds. That was so
  in 1.0.0-RC1, and was removed in 1.0.0. The stock dialect reads the whole conversation, oldest first.
about_zh: 有些教程会替换 MySQL 方言，理由是它的查询里有一个没有绑定的 limit 参数。1.0.0-RC1 确实如此，但 1.0.0 已经去掉了。自带的方言会按从旧到新的顺序读出整个会话。
covers: [JDBC-4, JDBC-7, C42]
memory: {store: sql, database: mysql, initial: {a: [{user: Q1}, {assistant: A1}]}}
client:
  advisors: [{kind: memory}]
turns:
  - user: Q2
    conversation: a
    provider: [{reply: A2}]
    expect:
      outcome: ok
      requests: [{messages: [{user: Q1}, {assistant: A1}, {user: Q2}]}]
      memory: {a: [{user: Q1}, {assistant: A1}, {user: Q2}, {assistant: A2}]}
