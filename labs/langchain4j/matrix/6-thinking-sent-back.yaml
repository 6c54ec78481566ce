title: Thinking sent back
title_zh: 回传推理内容
about: The same, with returnThinking and sendThinking on.
about_zh: 同上，但打开了 returnThinking 和 sendThinking。
framework: langchain4j
model:
  options: {model: deepseek-reasoner}
  return_thinking: true
  send_thinking: true
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: memory}]
