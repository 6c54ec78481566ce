title: On MySQL an answer over 64 KB fails in the second write
title_zh: 在 MySQL 上，超过 64 KB 的回答在第二次写入时失败
about: >-
  MySQL's TEXT holds 65,535 bytes, which is 21,845 Chinese characters. This answer has 22,000. The model
  finishes it, the insert is refused, and the caller gets an exception in its place. Change the column to
  MEDIUMTEXT.
about_zh: MySQL 的 TEXT 最多 65535 字节，也就是 21845 个汉字，而这个回答有 22000 个。模型答完之后，插入被拒绝，调用方得到的是异常而不是回答。应当把这一列改成 MEDIUMTEXT。
covers: [JDBC-1, MEM-9]
memory: {store: sql, database: mysql}
client:
  advisors: [{kind: memory}]
turns:
  - user: Write the report
    conversation: a
    provider: [{reply: 这是一份很长的报告。, repeat: 2200}]
    expect:
      outcome: error
      error: DataIntegrityViolationException
      memory: {a: [{user: Write the report}]}
      anomalies: [half-turn, answer-lost]
