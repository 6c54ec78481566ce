title: Double braces in user text throw before anything is stored or sent
title_zh: 用户文本里的双花括号在写入和发送之前就抛出异常
about: >-
  A sole argument is not a value for the template: it is the template. Whoever types double braces names a
  variable that does not exist, and there is no escape syntax. Pass such text as a @V value, as the previous
  lab does.
about_zh: 唯一的参数不是模板的值，它本身就是模板。用户只要输入双花括号，就等于引用了一个不存在的变量，而且没有转义语法。这类文本应当像上一个实验那样作为 @V 的值传入。
framework: langchain4j
covers: [LC-6, LC-28, L7, L15, scenario-1]
client:
  system: Be brief.
  advisors: [{kind: memory}]
turns:
  - user: 'What does {{name}} mean in a template'
    provider: [{reply: A placeholder}]
    expect:
      outcome: error
      text: ""
      error: IllegalArgumentException
      message: "'name' is missing"
      events: []
      requests: 0
      memory: {}
