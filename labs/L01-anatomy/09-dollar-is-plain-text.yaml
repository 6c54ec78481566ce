title: A dollar sign before the braces stays in the text
title_zh: 花括号前的美元符号会留在文本里
about: >-
  Braces alone mark a variable. The ${name} of Spring's property files seems to work, because the braces are
  filled. The dollar sign goes to the model in front of the value.
about_zh: 变量只用花括号来标记。Spring 配置文件里的 ${name} 写法看似也能用，因为花括号部分确实被替换了，但美元符号会留在值的前面，一起发给模型。
covers: [TPL-3, C33]
turns:
  - user: Hello ${name}
    user_params: {name: Ada}
    provider: [{reply: Hi}]
    expect:
      outcome: ok
      requests: [{messages: [{user: Hello $Ada}]}]
