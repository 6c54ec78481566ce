title: Memory, guard and logger
title_zh: 记忆、防护与日志
about: Three built-in advisors at their default orders, which put memory outside the guard.
about_zh: 三个内置 Advisor 都用默认顺序，于是记忆位于防护之外。
client:
  system: Be brief.
  advisors: [{kind: memory}, {kind: safeguard, words: [password], reply: I cannot help with that.}, {kind: logger}]
