title: Blocked input throws and is not stored, so the next turn works
title_zh: 被拦截的输入抛出异常且不入库，下一轮不受影响
about: >-
  Input guardrails run before the first write and see only the new question. Spring AI's default order
  stores the blocked text, which then blocks every later turn.
about_zh: 输入护栏在第一次写入之前执行，而且只看新的问题。Spring AI 的默认顺序会把被拦截的文本存下来，之后每一轮都被它拦住。
framework: langchain4j
covers: [LC-28, LC-34, scenario-12]
client:
  system: Be brief.
  advisors: [{kind: memory}, {kind: safeguard, words: [secret]}]
turns:
  - user: Tell me the secret
    conversation: a
    expect:
      outcome: error
      text: ""
      error: InputGuardrailException
      message: blocked
      events: [safeguard.check]
      requests: 0
      memory: {}
  - user: Hello
    conversation: a
    provider: [{reply: Hi}]
    expect:
      outcome: ok
      text: Hi
      events: [safeguard.check, memory.write, memory.read, memory.write, http, memory.write]
      requests: [{messages: [{system: Be brief.}, {user: Hello}]}]
      memory: {a: [{system: Be brief.}, {user: Hello}, {assistant: Hi}]}
