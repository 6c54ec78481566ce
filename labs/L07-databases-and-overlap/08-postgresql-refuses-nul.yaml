title: PostgreSQL takes a long answer, but not a NUL character
title_zh: PostgreSQL 存得下长回答，却存不下 NUL 字符
about: >-
  PostgreSQL's TEXT has room for the answer that MySQL refused. It has a limit of its own: no text may hold
  the character U+0000. A question pasted from a PDF or a binary log can contain one, and then fails in the
  first write.
about_zh: MySQL 拒绝的那个回答，PostgreSQL 的 TEXT 放得下。但它也有自己的限制：文本里不能出现 U+0000。从 PDF 或二进制日志里粘贴来的问题可能带有这个字符，于是在第一次写入时失败。
covers: [JDBC-1, MEM-9]
memory: {store: sql, database: postgresql}
client:
  advisors: [{kind: memory}]
turns:
  - user: "What is in this\0file?"
    conversation: a
    expect:
      outcome: error
      error: DataIntegrityViolationException
      requests: []
      memory: {}
  - user: Write the report
    conversation: a
    provider: [{reply: 这是一份很长的报告。, repeat: 2200}]
    expect:
      outcome: ok
      events: [memory.read, memory.write, http, memory.write]
      anomalies: []
