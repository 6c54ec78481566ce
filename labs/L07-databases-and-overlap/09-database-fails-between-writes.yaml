title: A database that goes down during the answer leaves half a turn
title_zh: 数据库在模型作答期间宕机，会留下半轮对话
about: >-
  The two writes are separate transactions, with the whole model call between them. The first has committed
  when the database goes away, and the second fails at its read. Once the database is back, the user asks
  again and the question is sent twice.
about_zh: 两次写入是两个独立的事务，中间隔着整个模型调用。数据库宕机时第一次已经提交，第二次在读取阶段就失败了。数据库恢复后用户再问一次，问题就被发了两遍。
covers: [JDBC-2, MEM-5, MEM-9]
memory: {store: sql}
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    conversation: a
    database_down: http
    provider: [{reply: Hi}]
    expect:
      outcome: error
      error: CannotGetJdbcConnectionException
      events: [memory.read, memory.write, http, memory.write]
      memory: {a: [{user: Hello}]}
      anomalies: [half-turn, answer-lost]
  - user: Hello
    conversation: a
    provider: [{reply: Hi}]
    expect:
      outcome: ok
      requests: [{messages: [{user: Hello}, {user: Hello}]}]
      anomalies: [duplicate-question]
