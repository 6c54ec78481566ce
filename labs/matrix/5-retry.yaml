title: A retry around everything
title_zh: 最外层重试
about: A home-made retry advisor at the highest precedence, outside memory and tools. It makes two attempts.
about_zh: 自己写的重试 Advisor，优先级最高，位于记忆和工具之外，共尝试两次。
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: retry, order: highest}, {kind: memory}]
