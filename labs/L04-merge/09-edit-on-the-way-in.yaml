title: An advisor has the last word on the Prompt, options and context
title_zh: Prompt、options 和上下文，最终都由 Advisor 说了算
about: >-
  Advisors run after the spec's merge, so their changes beat both default and runtime settings. Only the
  advisors further in see the changed request. A key added to the context does come back out, because the last
  advisor copies the context into the response.
about_zh: Advisor 在 RequestSpec 合并之后才执行，所以它的修改会盖过默认配置和运行时配置。修改后的请求只有更内层的 Advisor 看得到。不过加进上下文的键会传回外层，因为最后一个 Advisor 会把上下文复制到响应里。
covers: [CHAIN-6, CHAIN-10, BASE-1, C14, C35]
client:
  system: Be brief.
  advisors:
    - {kind: observer, name: outer, order: 1}
    - kind: edit
      order: 2
      append_system: ' Be kind.'
      append_user: ' Answer in French.'
      options: {temperature: 0}
      context: {edited: 'true'}
    - {kind: observer, name: inner, order: 3}
turns:
  - user: Hello
    options: {temperature: 1.5}
    provider: [{reply: Bonjour}]
    expect:
      observed:
        - {advisor: outer, messages: [{system: Be brief.}, {user: Hello}], temperature: 1.5, context: {}}
        - {advisor: inner, temperature: 0, context: {edited: 'true'}}
      requests: [{messages: [{system: Be brief. Be kind.}, {user: Hello Answer in French.}], temperature: 0}]
      context: {edited: 'true'}
