title: Memory and guardrails
title_zh: 记忆与护栏
about: A system message, an input guardrail that refuses, and an output guardrail that reprompts once.
about_zh: 一条系统消息、一个直接拒绝的输入护栏，以及一个会重新提示一次的输出护栏。
framework: langchain4j
client:
  system: Be brief.
  advisors:
    - {kind: memory}
    - {kind: safeguard, words: [password]}
    - {kind: output-guard, words: [rude], reprompt: Be polite.}
