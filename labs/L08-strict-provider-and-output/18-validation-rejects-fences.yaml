title: Validation rejects fenced JSON that entity() accepts
title_zh: entity() 能接受带代码围栏的 JSON，校验 Advisor 却不接受
about: >-
  The advisor checks the raw text, and only the converter strips code fences. A model that likes fences fails
  every attempt, and the last answer is then parsed without trouble. The result is right, at four times the
  cost.
about_zh: 这个 Advisor 校验的是原始文本，而去掉代码围栏的只有转换器。喜欢加围栏的模型每次尝试都通不过，最后一个回答却又能顺利解析。结果是对的，成本却是四倍。
covers: [VAL-3, VIEW-5]
client:
  advisors: [{kind: validation}]
turns:
  - user: Who wrote it?
    view: entity
    provider: [{reply: "```json\n{\"name\": \"Ada\", \"age\": 36}\n```", times: 4}]
    expect:
      outcome: ok
      value: {name: Ada, age: 36}
      requests: 4
