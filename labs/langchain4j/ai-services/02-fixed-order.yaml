title: The proxy runs its steps in one fixed order
title_zh: 代理按固定顺序执行各个步骤
about: >-
  There is no advisor chain to sort. The list names memory last and the output guardrail first, and it
  changes nothing: input guardrails run before anything is stored, and output guardrails after the answer
  already is. Parsing comes last.
about_zh: 这里没有需要排序的 Advisor 链。列表把记忆写在最后、输出护栏写在最前，结果毫无变化：输入护栏在任何写入之前执行，输出护栏在回答写入之后才执行，最后才是解析。
framework: langchain4j
covers: [LC-1, LC-2, LC-3, L1, L4, L5]
tools: {weather: {result: sunny}}
client:
  system: Be brief.
  tools: [weather]
  advisors: [{kind: output-guard, words: [rude]}, {kind: safeguard, words: [secret]}, {kind: memory}]
turns:
  - user: 'Is it sunny in {{city}}'
    user_params: {city: Oslo}
    returns: boolean
    conversation: a
    provider: [{tool_calls: [{name: weather}]}, {reply: 'true'}]
    expect:
      outcome: ok
      value: true
      events: [safeguard.check, memory.write, memory.read, memory.write, http, memory.write, tool.weather, memory.write, memory.read, http, memory.write, output-guard.check]
      requests:
        - {messages: [{system: Be brief.}, {user: Is it sunny in Oslo, format: boolean}]}
        - {messages: [{system: Be brief.}, {user: Is it sunny in Oslo, format: boolean}, {assistant: '', tool_calls: [weather]}, {tool: sunny}]}
      memory:
        a: [{system: Be brief.}, {user: Is it sunny in Oslo, format: boolean}, {assistant: '', tool_calls: [weather]}, {tool: sunny}, {assistant: 'true'}]
