title: The format instruction is stored with the question and resent on a plain turn
title_zh: 格式指令随问题一起写入记忆，并在普通轮次里再次发出
about: >-
  The instruction is added before the question is stored. From then on every request tells the model to
  answer true or false, even when the method returns a String.
about_zh: 指令是在问题写入之前追加的。此后每个请求里都带着“只回答 true 或 false”，即使方法返回的是 String。
framework: langchain4j
covers: [LC-15, LC-17, LC-25, scenario-7]
client:
  system: Be brief.
  advisors: [{kind: memory}]
turns:
  - user: Is the sky blue
    returns: boolean
    conversation: a
    provider: [{reply: 'true'}]
    expect:
      outcome: ok
      value: true
      events: [memory.write, memory.read, memory.write, http, memory.write]
      requests: [{messages: [{system: Be brief.}, {user: Is the sky blue, format: boolean}]}]
      memory: {a: [{system: Be brief.}, {user: Is the sky blue, format: boolean}, {assistant: 'true'}]}
  - user: Why
    conversation: a
    provider: [{reply: Scattering}]
    expect:
      outcome: ok
      text: Scattering
      events: [memory.write, memory.read, memory.write, http, memory.write]
      requests:
        - {messages: [{system: Be brief.}, {user: Is the sky blue, format: boolean}, {assistant: 'true'}, {user: Why}]}
      memory:
        a:
          - {system: Be brief.}
          - {user: Is the sky blue, format: boolean}
          - {assistant: 'true'}
          - {user: Why}
          - {assistant: Scattering}
