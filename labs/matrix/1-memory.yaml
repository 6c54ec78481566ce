title: Memory
title_zh: 记忆
about: The set-up of most tutorials. MessageChatMemoryAdvisor over the in-memory repository, with every default.
about_zh: 大多数教程的配置：MessageChatMemoryAdvisor 加内存仓库，全部使用默认值。
client:
  advisors: [{kind: memory}]
