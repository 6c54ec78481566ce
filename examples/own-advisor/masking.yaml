# lifecycle run masking.yaml --engine jvm --classpath MaskingAdvisor.java
title: A masked number reaches the provider one turn later
about: >
  At order 0 the advisor runs inside memory, which has already stored the question as it was typed.
  Give it `order: highest` and the second request holds *** too.
client:
  advisors:
    - {kind: memory}
    - {kind: java, name: mask, class: example.MaskingAdvisor}
turns:
  - user: Call me on 5550123456
    conversation: a
    provider:
      - {reply: Will do.}
    expect:
      events: [memory.read, memory.write, mask.before, http, mask.after, memory.write]
      requests:
        - messages: [{user: Call me on ***}]
  - user: When?
    conversation: a
    mode: stream
    provider:
      - {reply: [At, " noon."]}
    expect:
      requests:
        - messages: [{user: Call me on 5550123456}, {assistant: Will do.}, {user: "When?"}]
