title: User text can quote itself, and blank text never leaves
title_zh: 用户文本可以引用自身；空白文本发不出去
about: >-
  {{it}} stands for the sole argument, so text that holds it is pasted into itself. Every argument is a
  variable, so a user can also read the memory id through {{arg0}}. Empty and blank text fail with two
  different exceptions.
about_zh: '{{it}} 代表唯一的参数，所以含有它的文本会被贴进自身。每个参数都是变量，用户还能通过 {{arg0}} 读到记忆 ID。空文本和纯空白文本会抛出两种不同的异常。'
framework: langchain4j
covers: [LC-8, LC-9, LC-10, L8, L15]
client:
  advisors: [{kind: memory}]
turns:
  - user: 'Say {{it}} twice'
    provider: [{reply: Done}]
    expect:
      outcome: ok
      text: Done
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: 'Say Say {{it}} twice twice'}]}]
      memory: {default: [{user: 'Say Say {{it}} twice twice'}, {assistant: Done}]}
  - user: 'My id is {{arg0}}'
    conversation: customer-42
    provider: [{reply: Noted}]
    expect:
      outcome: ok
      text: Noted
      events: [memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: My id is customer-42}]}]
      memory:
        customer-42: [{user: My id is customer-42}, {assistant: Noted}]
        default: [{user: 'Say Say {{it}} twice twice'}, {assistant: Done}]
  - user: ""
    expect:
      outcome: error
      error: IllegalConfigurationException
      events: []
      requests: 0
      memory:
        customer-42: [{user: My id is customer-42}, {assistant: Noted}]
        default: [{user: 'Say Say {{it}} twice twice'}, {assistant: Done}]
  - user: " "
    expect:
      outcome: error
      error: IllegalArgumentException
      events: []
      requests: 0
      memory:
        customer-42: [{user: My id is customer-42}, {assistant: Noted}]
        default: [{user: 'Say Say {{it}} twice twice'}, {assistant: Done}]
