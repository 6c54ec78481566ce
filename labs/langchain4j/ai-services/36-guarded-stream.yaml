title: A guarded stream replays the rejected tokens, and never completes if the reprompt fails
title_zh: 带护栏的流会重放被拒的 token；重新提示失败时永远不会完成
about: >-
  Tokens are held until the guardrails pass, but only the first answer's tokens are held. The user reads the
  very text that was rejected. In turn 2 the reprompt fails and LangChain4j leaves a thread blocked; the
  record ends at the error.
about_zh: token 要等护栏通过才放出，但被扣住的只有第一个回答的 token，用户读到的恰恰是被拒的文本。第 2 轮的重新提示失败，LangChain4j 留下一个永远阻塞的线程，记录止于该错误。
framework: langchain4j
covers: [LC-37, LC-38, LC-39]
client:
  advisors: [{kind: memory}, {kind: output-guard, words: [rude], reprompt: Be polite.}]
turns:
  - user: Hello
    mode: stream
    conversation: a
    provider: [{reply: [A rude, ' answer']}, {reply: [A kind, ' answer']}]
    expect:
      outcome: ok
      text: A rude answer
      callbacks: [{token: A rude}, {token: ' answer'}, {complete: A kind answer}]
      events: [memory.read, memory.write, http, memory.write, output-guard.check, memory.read, http, output-guard.check]
      requests:
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}, {assistant: A rude answer}, {user: Be polite.}]}
      memory: {a: [{user: Hello}, {assistant: A rude answer}]}
  - user: Hello
    mode: stream
    conversation: b
    provider: [{reply: [A rude, ' answer']}, {status: 503, body: overloaded}]
    expect:
      outcome: error
      text: ""
      error: InternalServerException
      message: overloaded
      callbacks: [{error: InternalServerException}]
      events: [memory.read, memory.write, http, memory.write, output-guard.check, memory.read, http]
      requests:
        - {messages: [{user: Hello}]}
        - {messages: [{user: Hello}, {assistant: A rude answer}, {user: Be polite.}]}
      memory: {a: [{user: Hello}, {assistant: A rude answer}], b: [{user: Hello}, {assistant: A rude answer}]}
