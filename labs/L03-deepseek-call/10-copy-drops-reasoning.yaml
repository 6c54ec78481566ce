title: An advisor that copies the request drops the reasoning in its history
title_zh: Advisor 复制请求时，会丢掉历史里的推理内容
about: >-
  The usual way to add a context key is request.mutate(), which copies the Prompt. The copy rebuilds each
  assistant message as the plain class, without DeepSeek's fields. Advisors further in no longer see the
  reasoning, although this one meant to change no message.
about_zh: 添加上下文键的常规写法是 request.mutate()，它会复制 Prompt。复制时，每条助手消息都被重建成普通类型，不再带有 DeepSeek 的字段。这个 Advisor 本无意修改任何消息，更内层的 Advisor 却再也看不到推理内容了。
covers: [ASM-6, RSN-3]
client:
  advisors:
    - {kind: observer, name: outer, order: 1}
    - {kind: edit, name: tagger, order: 2, context: {tag: x}}
    - {kind: observer, name: inner, order: 3}
turns:
  - messages: [{user: One}, {assistant: A1, reasoning: Let me think}]
    user: Two
    provider: [{reply: A2}]
    expect:
      observed:
        - {advisor: outer, messages: [{user: One}, {assistant: A1, reasoning: Let me think}, {user: Two}]}
        - {advisor: inner, messages: [{user: One}, {assistant: A1}, {user: Two}]}
