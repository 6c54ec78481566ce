title: Without memory a call sends the reprompt alone, but a stream sends the whole exchange
title_zh: 没有记忆时，call 只发送重新提示，stream 却发送完整的对话
about: >-
  A retry is built from memory. A blocking call without one sends the reprompt with no question and no
  system message. A stream keeps a temporary memory, so it does better.
about_zh: 重试请求由记忆拼出。没有记忆的阻塞调用只发出那句重新提示，既没有问题也没有系统消息。流式调用自带一份临时记忆，所以没有这个问题。
framework: langchain4j
covers: [LC-36, LC-38]
client:
  system: Be brief.
  advisors: [{kind: output-guard, words: [rude], reprompt: Be polite.}]
turns:
  - user: Hello
    provider: [{reply: A rude answer}, {reply: A kind answer}]
    expect:
      outcome: ok
      text: A kind answer
      events: [http, output-guard.check, http, output-guard.check]
      requests: [{messages: [{system: Be brief.}, {user: Hello}]}, {messages: [{user: Be polite.}]}]
  - user: Hello
    mode: stream
    provider: [{reply: [A rude, ' answer']}, {reply: [A kind, ' answer']}]
    expect:
      outcome: ok
      text: A rude answer
      callbacks: [{token: A rude}, {token: ' answer'}, {complete: A kind answer}]
      events: [http, output-guard.check, http, output-guard.check]
      requests:
        - {messages: [{system: Be brief.}, {user: Hello}]}
        - {messages: [{system: Be brief.}, {user: Hello}, {assistant: A rude answer}, {user: Be polite.}]}
