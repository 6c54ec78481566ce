title: Text retrieved outside memory is stored as the user's words
title_zh: 在记忆外层检索到的文本，会被当作用户的话存入
about: >-
  Here the documents are appended before memory sees the question, so they are stored as part of it. Every
  later request sends them again, and pays for them again. They also outlive any change to the document, or to
  the user's right to read it.
about_zh: 这里文档在记忆看到问题之前就被追加上去，于是作为问题的一部分存了下来。之后的每个请求都会再发一遍，也再付一遍费用。即使文档已经修改，或者用户已无权阅读，它们仍留在历史里。
covers: [MEM-3]
client:
  advisors:
    - {kind: memory}
    - {kind: edit, name: retrieval, order: highest, append_user: ' [Doc: 30 days]'}
turns:
  - user: Refunds?
    conversation: a
    provider: [{reply: Within 30 days}]
    expect:
      events: [retrieval.before, memory.read, memory.write, http, memory.write, retrieval.after]
      memory: {a: [{user: 'Refunds? [Doc: 30 days]'}, {assistant: Within 30 days}]}
  - user: Exchanges?
    conversation: a
    provider: [{reply: The same}]
    expect:
      requests:
        - messages: [{user: 'Refunds? [Doc: 30 days]'}, {assistant: Within 30 days}, {user: 'Exchanges? [Doc: 30 days]'}]
