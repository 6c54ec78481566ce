title: When its repeats run out, validation returns the invalid answer
title_zh: 重试次数用完后，校验 Advisor 会把不合格的回答照样返回
about: >-
  After four requests the advisor passes on the last response, with no exception and no mark. The converter is
  more lenient than the schema, so the caller gets a person aged 0. Check the entity yourself as well.
about_zh: 四次请求之后，这个 Advisor 把最后一个响应原样返回，既不抛异常也不做标记。转换器比 Schema 宽松，于是调用方得到一个年龄为 0 的人。拿到实体之后，仍然要自己检查。
covers: [VAL-1, VAL-2]
client:
  advisors: [{kind: memory}, {kind: validation}]
turns:
  - user: Who wrote it?
    conversation: a
    view: entity
    provider: [{reply: '{"name": "Ada"}', times: 4}]
    expect:
      outcome: ok
      value: {name: Ada, age: 0}
      requests: 4
      memory: {a: [{user: 'Who wrote it?'}, {assistant: '{"name": "Ada"}'}]}
