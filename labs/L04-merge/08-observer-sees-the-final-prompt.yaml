title: The innermost advisor sees the final messages, but not the final options
title_zh: 最内层的 Advisor 看得到最终的消息，却看不到最终的 options
about: >-
  An observer just outside the model sees the Prompt after the first merge, the templates and memory. The
  second merge is still to come, inside the model. The model name and token limit that are sent appear in no
  advisor, so check them on the wire.
about_zh: 紧挨着模型的观察者，看到的是经过第一次合并、模板渲染和记忆处理之后的 Prompt。第二次合并还没发生，它在模型内部。实际发出的模型名和 token 上限，任何 Advisor 都看不到，只能到 HTTP 请求里核对。
covers: [SPEC-4, DS-1, ASM-3, MEM-2]
model: {options: {model: deepseek-chat, temperature: 0.7, max_tokens: 4000}}
memory: {initial: {a: [{user: I am Ada}, {assistant: Hello Ada}]}}
client:
  system: You speak {language}.
  system_params: {language: English}
  advisors: [{kind: memory}, {kind: observer, order: 2147483646}]
turns:
  - user: Who am I?
    conversation: a
    system_params: {language: French}
    options: {temperature: 0.1}
    provider: [{reply: Ada}]
    expect:
      observed:
        - messages: [{system: You speak French.}, {user: I am Ada}, {assistant: Hello Ada}, {user: 'Who am I?'}]
          model: null
          temperature: 0.1
          max_tokens: null
          context: {chat_memory_conversation_id: a}
      requests: [{model: deepseek-chat, temperature: 0.1, max_tokens: 4000}]
