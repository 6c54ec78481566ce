title: JDBC memory, tuned retry
title_zh: JDBC 记忆与调整过的重试
about: >-
  A first production set-up. Memory is in a database, reads time out after a minute, and spring.ai.retry
  makes three attempts, for a 429 too.
about_zh: 初步的生产配置：记忆存入数据库，读取一分钟超时，spring.ai.retry 尝试三次，429 也重试。
model:
  read_timeout: 60
  retry: {max_attempts: 3, on_http_codes: [429]}
memory: {store: sql}
client:
  advisors: [{kind: memory}]
