title: One request, from the spec to the answer
title_zh: 一个请求：从 RequestSpec 到回答
about: >-
  prompt() collects settings in a RequestSpec, call() assembles them into a Prompt, and content() sends that
  through the advisors to the model. The answer comes back wrapped in a Generation, a ChatResponse and a
  ChatClientResponse; content() keeps only the text. A stream takes the same route through separate code. Run
  this lab alone to see each stage as a span.
about_zh: prompt() 把配置收集到 RequestSpec 里，call() 把它们组装成 Prompt，content() 再让它穿过各个 Advisor 到达模型。回答返回时依次被包进 Generation、ChatResponse 和 ChatClientResponse，content() 只取其中的文本。流式调用路线相同，走的却是另一套代码。单独运行这个实验，可以看到每个阶段的 span。
covers: [SPEC-1, ASM-3, CHAIN-1, DS-3, DS-5, LAZY-2, VIEW-1, VIEW-6, C4, C36]
client:
  system: Be brief.
  advisors: [{kind: probe, name: audit}]
turns:
  - user: Hello
    provider: [{reply: Hi there}]
    expect:
      outcome: ok
      text: Hi there
      finish: STOP
      events: [audit.before, http, audit.after]
      requests: [{messages: [{system: Be brief.}, {user: Hello}], model: deepseek-chat, temperature: 0.7}]
      anomalies: []
  - user: Hello
    mode: stream
    provider: [{reply: [Hi, ' there']}]
    expect:
      outcome: ok
      text: Hi there
      finish: STOP
      events: [audit.before, http, audit.after]
      requests: [{messages: [{system: Be brief.}, {user: Hello}], model: deepseek-chat, temperature: 0.7}]
      anomalies: []
