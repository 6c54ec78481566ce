title: An empty answer crashes a service that has an output guardrail
title_zh: 有输出护栏的服务遇到空回答会崩溃
about: >-
  Empty content becomes a null text. After the guardrails pass, the executor compares the first text with
  the last, without a null check.
about_zh: 空内容会变成 null 文本。护栏通过之后，执行器要比较最初和最终的文本，却没有判空。
framework: langchain4j
covers: [LC-14, LC-35]
client:
  advisors: [{kind: output-guard, words: [rude]}]
turns:
  - user: Say nothing
    provider: [{reply: ""}]
    expect:
      outcome: error
      error: NullPointerException
      events: [http, output-guard.check]
      requests: [{messages: [{user: Say nothing}]}]
