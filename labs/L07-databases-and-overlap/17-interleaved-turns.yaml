title: A quick second question is answered before the first
title_zh: 紧接着的第二个问题，比第一个先得到回答
about: >-
  No two writes collide here: the second question merely arrives while the first is with the model. It is sent
  along with the unanswered first, and answers are stored as they finish. In the history the first answer now
  seems to follow from the second question.
about_zh: 这里没有任何两次写入相撞，只是第一个问题还在等模型时，第二个问题就到了。它和尚未回答的第一个问题一起发出，而回答按完成的先后存入。从历史上看，第一个回答倒像是接在第二个问题之后的。
covers: [WIN-4]
client:
  advisors: [{kind: memory}]
schedule: [A http, B ends, A ends]
turns:
  - name: A
    user: Slow question
    conversation: a
    provider: [{reply: Slow answer}]
    expect:
      memory: {a: [{user: Slow question}, {user: Quick question}, {assistant: Quick answer}, {assistant: Slow answer}]}
      anomalies: [interleaved-turns]
  - name: B
    user: Quick question
    conversation: a
    provider: [{reply: Quick answer}]
    expect:
      requests: [{messages: [{user: Slow question}, {user: Quick question}]}]
