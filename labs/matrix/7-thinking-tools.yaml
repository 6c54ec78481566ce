title: Thinking with tools
title_zh: 思考模式加工具
about: >-
  A model that reasons, with memory and a tool. DeepSeek wants the reasoning back whenever tools are offered,
  and 1.1.3 never sends it.
about_zh: 会推理的模型，带记忆和一个工具。只要请求带工具，DeepSeek 就要求回传推理内容，而 1.1.3 从不回传。
model:
  options: {model: deepseek-reasoner}
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: memory}]
