title: A rewrite is lost when a later input guardrail simply passes
title_zh: 后面的输入护栏只要放行，前面的改写就丢失
about: >-
  The second guardrail sees the rewritten text, so it passes. Only the last result is kept, and a plain pass
  holds no rewrite: the model and memory get the original. Put the rewriting guardrail last.
about_zh: 第二个护栏看到的是改写后的文本，于是放行。可是只有最后一个结果被保留，而单纯的放行不带改写，模型和记忆拿到的仍是原文。负责改写的护栏应当放在最后。
framework: langchain4j
covers: [LC-33, LC-34]
client:
  advisors:
    - {kind: memory}
    - {kind: safeguard, name: mask, words: [secret], rewrite: Tell me something}
    - {kind: safeguard, name: block, words: [secret]}
turns:
  - user: Tell me the secret
    conversation: a
    provider: [{reply: No idea}]
    expect:
      outcome: ok
      text: No idea
      events: [mask.check, block.check, memory.read, memory.write, http, memory.write]
      requests: [{messages: [{user: Tell me the secret}]}]
      memory: {a: [{user: Tell me the secret}, {assistant: No idea}]}
