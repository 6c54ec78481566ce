title: As a default advisor, validation breaks every stream
title_zh: 把校验 Advisor 设为默认，所有流式调用都会失败
about: >-
  The advisor joins the stream chain, only to refuse it. Memory is further out and has stored the question by
  then. Add validation to the requests that want an entity, not to the client.
about_zh: 这个 Advisor 会加入流式调用的链，却只是为了拒绝它。记忆在更外层，此时已经存下了问题。应当只给需要实体的请求加上校验，而不是加到客户端上。
covers: [VAL-4]
client:
  advisors: [{kind: memory}, {kind: validation}]
turns:
  - user: Hello
    conversation: a
    mode: stream
    expect:
      error: UnsupportedOperationException
      requests: []
      memory: {a: [{user: Hello}]}
      anomalies: [half-turn]
