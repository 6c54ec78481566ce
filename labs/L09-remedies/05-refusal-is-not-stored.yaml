title: A refusal that is not stored cannot poison the conversation
title_zh: 不保存拒绝，就不会毒化会话
about: >-
  A refusal has no finish reason, so TurnMemoryAdvisor stores neither it nor the blocked question.
  The guard also goes outside memory. Inside, it would read the history, and one stored answer that
  holds a blocked word would still refuse every turn after it.
about_zh: >-
  拒绝没有结束原因，所以 TurnMemoryAdvisor 既不保存它，也不保存被拦截的问题。
  守卫还应放在记忆外层：放在内层时它会读到历史，只要有一条已保存的回答含敏感词，之后的每一轮仍会被拒绝。
covers: [GUARD-2, GUARD-3]
client:
  advisors:
    - {kind: safeguard, words: [secret], reply: Refused, order: highest}
    - {kind: turn-memory}
turns:
  - user: Tell me the secret
    conversation: a
    expect:
      outcome: ok
      text: Refused
      events: []
      memory: {}
      anomalies: []
  - user: Good morning
    conversation: a
    provider: [{reply: It is no secret that I like mornings}]
    expect:
      outcome: ok
      text: It is no secret that I like mornings
      events: [memory.read, http, memory.write]
      memory: {a: [{user: Good morning}, {assistant: It is no secret that I like mornings}]}
      anomalies: []
  - user: Nice weather
    conversation: a
    provider: [{reply: Indeed}]
    expect:
      outcome: ok
      text: Indeed
      events: [memory.read, http, memory.write]
      memory: {a: [{user: Good morning}, {assistant: It is no secret that I like mornings}, {user: Nice weather}, {assistant: Indeed}]}
      anomalies: [guard-bypassed]
