title: Thinking with tools
title_zh: 思考模式加工具
about: A model that reasons, with memory and a tool. By default the reasoning is dropped, and DeepSeek wants it back.
about_zh: 会推理的模型，带记忆和一个工具。推理内容默认被丢弃，而 DeepSeek 要求回传。
framework: langchain4j
model:
  options: {model: deepseek-reasoner}
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: memory}]
