title: Tools and retrieval
title_zh: 工具与检索
about: >-
  Memory, an advisor that adds retrieved text to the question, and a tool that the model runs in its own loop.
about_zh: 记忆、一个把检索结果追加到问题后的 Advisor，以及由模型自身循环执行的工具。
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: memory}, {kind: edit, name: retrieval, append_user: " [retrieved text]"}]
