title: Memory
title_zh: 记忆
about: The set-up of most tutorials. One MessageWindowChatMemory for each @MemoryId, with every default.
about_zh: 大多数教程的配置：每个 @MemoryId 一份 MessageWindowChatMemory，其余全部使用默认值。
framework: langchain4j
client:
  advisors: [{kind: memory}]
