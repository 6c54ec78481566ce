title: On PostgreSQL two overlapping saves can keep both sets of rows
title_zh: 在 PostgreSQL 上，两次重叠的保存可能把两份数据都留下
about: >-
  Under read committed, a delete does not see rows that another transaction has yet to commit. Both saves
  delete, both insert, and the table has no key to object. Here a double click on a new conversation leaves
  the question twice, though each save wrote a list of one.
about_zh: 在读已提交的隔离级别下，删除操作看不到其他事务尚未提交的行。两次保存各自删除、各自插入，而表上没有任何主键来阻止。本例中，在新会话里双击发送，每次保存写的都是只有一条消息的列表，表里却留下了两条。
covers: [JDBC-2]
memory: {store: sql, database: postgresql}
client:
  advisors: [{kind: memory}]
schedule: [A deletes, B deletes, A http, B http, A ends, B ends]
turns:
  - name: A
    user: Hello
    conversation: a
    provider: [{reply: Hi}]
    expect:
      requests: [{messages: [{user: Hello}]}]
      memory: {a: [{user: Hello}, {user: Hello}, {assistant: Hi}]}
  - name: B
    user: Hello
    conversation: a
    provider: [{reply: Hi again}]
    expect:
      requests: [{messages: [{user: Hello}]}]
      memory: {a: [{user: Hello}, {user: Hello}, {assistant: Hi}, {assistant: Hi again}]}
