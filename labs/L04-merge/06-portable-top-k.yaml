title: A portable option that DeepSeek lacks fails the request
title_zh: 通用 options 里有 DeepSeek 不支持的选项，请求就会失败
about: >-
  The model converts portable options into its own class, field by field. DeepSeek's class has no topK, and
  the conversion throws where it could have skipped the field. It happens inside the chain, so memory has
  already stored the question.
about_zh: 模型会把通用 options 逐字段转换成自己的类型。DeepSeek 的类型里没有 topK，转换时不是跳过这个字段，而是直接抛出异常。这发生在链的内部，此时记忆已经存下了问题。
covers: [DS-2]
client:
  advisors: [{kind: memory}]
turns:
  - user: Hello
    conversation: a
    options: {portable: true, top_k: 40}
    provider: [{reply: Hi}]
    expect:
      outcome: error
      message: Failed to convert
      requests: []
      memory: {a: [{user: Hello}]}
