title: responseEntity() gives the entity with its response, and no HTTP status
title_zh: responseEntity() 同时给出实体和响应，但没有 HTTP 状态码
about: >-
  This is the way to get both the entity and the usage from one run of the chain. The type is Spring AI's own
  pair, and shares only its name with the one in Spring Web. An HTTP failure is thrown, as for every other
  view.
about_zh: 想只执行一次链就同时拿到实体和用量，就用这个方法。它返回的是 Spring AI 自己的二元组，与 Spring Web 的同名类型毫无关系。HTTP 失败时同样是抛出异常，和其他读取方式一样。
covers: [VIEW-4, C24]
turns:
  - user: Who wrote it?
    view: response-entity
    provider: [{reply: '{"name": "Ada", "age": 36}'}]
    expect:
      value: {name: Ada, age: 36}
      text: '{"name": "Ada", "age": 36}'
      finish: STOP
      usage: {prompt: 10, completion: 1, total: 11}
      requests: 1
  - user: Who wrote it?
    view: response-entity
    provider: [{status: 429}]
    expect: {outcome: error, error: NonTransientAiException}
