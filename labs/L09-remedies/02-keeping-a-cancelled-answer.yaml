title: Keeping a cancelled answer is a choice with a price
title_zh: 保留被取消的回答是有代价的选择
about: >-
  With OnCancel.KEEP_PARTIAL, memory holds what the user saw before pressing stop, so "go on" makes sense.
  The price is a fragment: the model takes that text for a whole answer. The default, DISCARD, stores nothing.
about_zh: >-
  使用 OnCancel.KEEP_PARTIAL 时，记忆会保存用户按下停止前看到的内容，“继续”这样的追问才有意义。
  代价是留下片段：模型会把这段文字当作完整回答。默认的 DISCARD 则什么都不存。
covers: [MEM-7]
client:
  advisors: [{kind: turn-memory, keep_cancelled: true}]
turns:
  - user: Tell me a story
    conversation: a
    mode: stream
    cancel_after: 2
    provider: [{reply: [Once, ' upon', ' a time']}]
    expect:
      outcome: cancelled
      text: Once upon
      events: [memory.read, http, memory.write]
      memory: {a: [{user: Tell me a story}, {assistant: Once upon}]}
      anomalies: [fragment-stored]
  - user: Go on
    conversation: a
    provider: [{reply: There was a fox}]
    expect:
      outcome: ok
      text: There was a fox
      events: [memory.read, http, memory.write]
      memory: {a: [{user: Tell me a story}, {assistant: Once upon}, {user: Go on}, {assistant: There was a fox}]}
      anomalies: []
