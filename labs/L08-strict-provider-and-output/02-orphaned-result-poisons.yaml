title: A result whose call was evicted fails a harmless turn
title_zh: 调用已被淘汰的工具结果，会让无害的一轮失败
about: >-
  No fault is injected here: the window simply cuts between a call and its result. The provider refuses the
  next request. That turn's own question pushes the result out, so asking again works, and the 400 looks
  random.
about_zh: 这里没有注入任何故障，只是窗口恰好切在调用和结果之间。模型服务拒绝了下一个请求，而这一轮自己的问题又把那条结果挤了出去，所以再问一次就好了，这个 400 看起来毫无规律。
covers: [WIN-2, DS-4]
rules: tool-pairing
memory:
  window: 4
  initial: {a: [{user: 'Weather?'}, {assistant: '', tool_calls: [weather]}, {tool: sunny}, {assistant: Sunny}]}
client:
  advisors: [{kind: memory}]
turns:
  - user: Thanks
    conversation: a
    provider: [{reply: Welcome}]
    expect:
      outcome: ok
      memory: {a: [{tool: sunny}, {assistant: Sunny}, {user: Thanks}, {assistant: Welcome}]}
  - user: Goodbye
    conversation: a
    provider: [{reply: Bye}]
    expect:
      error: NonTransientAiException
      message: tool-pairing
      anomalies: [half-turn, poisoned-history, unpaired-tool-message]
  - user: Goodbye
    conversation: a
    provider: [{reply: Bye}]
    expect:
      text: Bye
      anomalies: [duplicate-question]
