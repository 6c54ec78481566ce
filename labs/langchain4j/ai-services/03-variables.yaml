title: Variables fill both templates, and a changed system message moves to the end of memory
title_zh: 变量填充两个模板；系统消息一变就移到记忆末尾
about: >-
  Each @V argument fills the placeholders of both annotations, in one pass, so braces inside a value are
  safe. Memory holds one system message. A different one replaces it at the end of the list, and is then
  sent in mid-conversation.
about_zh: 每个 @V 参数都会填充两个注解里的占位符，而且只替换一遍，所以值里的花括号是安全的。记忆只保留一条系统消息；内容不同的新消息会替换旧的并排到末尾，于是出现在对话中间。
framework: langchain4j
covers: [LC-7, LC-8, LC-11, LC-30, L9]
client:
  system: 'You are a {{role}}.'
  advisors: [{kind: memory}]
turns:
  - user: 'Translate into {{ language }}: {{text}}'
    user_params: {language: French, text: 'Hi {{there}}'}
    system_params: {role: translator}
    provider: [{reply: Salut}]
    expect:
      outcome: ok
      text: Salut
      events: [memory.write, memory.read, memory.write, http, memory.write]
      requests: [{messages: [{system: You are a translator.}, {user: 'Translate into French: Hi {{there}}'}]}]
      memory:
        default: [{system: You are a translator.}, {user: 'Translate into French: Hi {{there}}'}, {assistant: Salut}]
  - user: 'Rhyme {{word}} with {{other}}'
    user_params: {word: cat}
    system_params: {role: poet}
    expect:
      outcome: error
      text: ""
      error: IllegalArgumentException
      message: "'other' is missing"
      events: []
      requests: 0
      memory:
        default: [{system: You are a translator.}, {user: 'Translate into French: Hi {{there}}'}, {assistant: Salut}]
  - user: Go on
    system_params: {role: poet}
    provider: [{reply: A verse}]
    expect:
      outcome: ok
      text: A verse
      events: [memory.write, memory.read, memory.write, http, memory.write]
      requests:
        - messages:
            - {user: 'Translate into French: Hi {{there}}'}
            - {assistant: Salut}
            - {system: You are a poet.}
            - {user: Go on}
      memory:
        default:
          - {user: 'Translate into French: Hi {{there}}'}
          - {assistant: Salut}
          - {system: You are a poet.}
          - {user: Go on}
          - {assistant: A verse}
