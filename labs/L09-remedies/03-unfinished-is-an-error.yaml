title: FinishGuardAdvisor turns an unfinished answer into an error
title_zh: FinishGuardAdvisor 把未完成的回答变成错误
about: >-
  Spring AI reports success for a stream that closes early and for an answer cut off by the token limit.
  The guard throws in both cases, so no fragment is stored. Alone it is half a cure: the stock memory advisor
  has already stored the question.
about_zh: >-
  流提前关闭、回答被 token 上限截断时，Spring AI 都会报告成功。这个守卫在两种情况下都抛出异常，因此不会存下片段。
  单独使用只能治好一半：自带的记忆 Advisor 已经保存了问题。
covers: [SSE-1, DS-6, AGG-4]
client:
  advisors: [{kind: memory}, {kind: finish-guard}]
turns:
  - user: Tell me a story
    conversation: a
    mode: stream
    provider: [{reply: [Once, ' upon'], end: close}]
    expect:
      outcome: error
      text: Once upon
      error: FinishGuardAdvisor$UnfinishedAnswerException
      events: [memory.read, memory.write, http]
      memory: {a: [{user: Tell me a story}]}
      anomalies: [half-turn]
  - user: Tell me a story
    conversation: b
    provider: [{reply: Once upon, finish: length}]
    expect:
      outcome: error
      text: ''
      error: FinishGuardAdvisor$UnfinishedAnswerException
      events: [memory.read, memory.write, http]
      memory: {a: [{user: Tell me a story}], b: [{user: Tell me a story}]}
      anomalies: [half-turn]
