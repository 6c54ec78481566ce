title: A slow consumer silently loses chunks of a long answer
title_zh: 消费太慢时，长回答的分片会悄悄丢失
about: >-
  The adapter passes chunks through switchMap, which drops an undelivered chunk when the next one arrives.
  Reactor's buffers hide this for the first few hundred. Beyond that, a caller slower than the provider gets a
  shortened answer with no error, and memory stores the same. How many chunks arrive depends on timing, so the
  lab expects only the anomalies.
about_zh: 适配器让分片经过 switchMap，而它在下一个分片到达时会丢弃尚未送出的那个。前几百个分片有 Reactor 的缓冲区兜着，看不出问题。再往后，比模型服务慢的调用方会得到一个缺了内容的回答，没有任何报错，记忆存下的也是它。到达的分片数取决于时序，所以本实验只断言异常现象。
covers: [SSE-8]
client:
  advisors: [{kind: memory}]
turns:
  - user: Tell a long story
    conversation: a
    mode: stream
    read_delay: 0.002
    provider: [{reply: ['la '], repeat: 3000}]
    expect:
      outcome: ok
      events: [memory.read, memory.write, http, memory.write]
      anomalies: [fragment-stored, silent-failure]
