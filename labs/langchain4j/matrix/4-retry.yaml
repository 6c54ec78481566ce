title: A retry around everything
title_zh: 最外层重试
about: The caller calls the method again when it throws, which repeats memory writes and tools. Two attempts.
about_zh: 方法抛出异常后由调用方再调用一次，记忆写入和工具都会重来，共尝试两次。
framework: langchain4j
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors: [{kind: retry}, {kind: memory}]
