title: A dialect with a limit parameter fails at the first read
title_zh: 带 limit 参数的方言在第一次读取时就会失败
about: >-
  This is the error that those tutorials met, made again with a dialect of our own. The repository binds one
  parameter, the conversation id. Any second placeholder in a custom query fails before the request is sent.
about_zh: 这就是那些教程遇到的错误，这里用一个自定义方言把它重现出来。仓库只绑定会话 ID 这一个参数，自定义查询里只要多一个占位符，请求发出之前就会失败。
covers: [JDBC-4]
memory: {store: sql, variant: unbound-limit}
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    conversation: a
    expect:
      outcome: error
      events: [memory.read]
      requests: []
      memory: {}
