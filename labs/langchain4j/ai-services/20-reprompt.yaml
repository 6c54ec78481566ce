title: After a reprompt the caller gets the good answer and memory keeps the rejected one
title_zh: 重新提示之后，调用方得到好的回答，记忆却留着被拒的那个
about: >-
  The tool loop stores the answer before the output guardrails see it, and their retries are never stored.
  The next turn's history differs from what the user read.
about_zh: 工具循环在输出护栏检查之前就写入了回答，而护栏的重试从不入库。下一轮的历史与用户读到的内容并不一致。
framework: langchain4j
covers: [LC-35, LC-36, LC-37, L16]
client:
  advisors: [{kind: memory}, {kind: output-guard, words: [rude], reprompt: Be polite.}]
turns:
  - user: Hello
    conversation: a
    provider: [{reply: A rude answer}, {reply: A kind answer}]
    expect:
      outcome: ok
      text: A kind answer
      events: [memory.read, memory.write, http, memory.write, output-guard.check, memory.read, http, output-guard.check]
      requests:
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}, {assistant: A rude answer}, {user: Be polite.}]}
      memory: {a: [{user: Hello}, {assistant: A rude answer}]}
  - user: Hello
    conversation: b
    provider: [{reply: A rude answer}, {reply: Still rude}]
    expect:
      outcome: error
      text: ""
      error: OutputGuardrailException
      message: blocked
      events: [memory.read, memory.write, http, memory.write, output-guard.check, memory.read, http, output-guard.check]
      requests:
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}, {assistant: A rude answer}, {user: Be polite.}]}
      memory: {a: [{user: Hello}, {assistant: A rude answer}], b: [{user: Hello}, {assistant: A rude answer}]}
