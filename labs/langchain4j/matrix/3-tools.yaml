title: Tools
title_zh: 工具
about: Memory and one tool. Tool calls and their results are stored as they happen.
about_zh: 记忆加一个工具。工具调用及其结果随发生随写入。
framework: langchain4j
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: memory}]
