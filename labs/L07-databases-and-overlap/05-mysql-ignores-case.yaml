title: On MySQL, ids that differ only in letter case are one conversation
title_zh: 在 MySQL 上，只有大小写不同的 ID 是同一个会话
about: >-
  The stock table takes the database's default collation, which on MySQL and MariaDB ignores case. The second
  user reads the first one's history, and the save then moves all its rows to the second spelling.
  Case-sensitive ids, such as Base64 tokens, need a binary collation.
about_zh: 自带的建表脚本沿用数据库的默认排序规则，而 MySQL 和 MariaDB 的默认规则不区分大小写。第二个用户读到了第一个用户的历史，保存时还把这些行全都改到了自己的 ID 之下。区分大小写的 ID（例如 Base64 令牌）需要使用二进制排序规则。
covers: [JDBC-1]
memory: {store: sql, database: mysql, initial: {aB3x: [{user: My code is 1234}, {assistant: Noted}]}}
client:
  advisors: [{kind: memory}]
turns:
  - user: I am someone else
    conversation: Ab3X
    provider: [{reply: Hello}]
    expect:
      requests: [{messages: [{user: My code is 1234}, {assistant: Noted}, {user: I am someone else}]}]
      memory: {Ab3X: [{user: My code is 1234}, {assistant: Noted}, {user: I am someone else}, {assistant: Hello}]}
