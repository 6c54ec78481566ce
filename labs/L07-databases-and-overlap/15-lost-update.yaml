title: Two overlapping writes erase one of the questions
title_zh: 两次写入重叠，其中一个问题被抹掉
about: >-
  A write reads the conversation, appends and saves the whole list, with no lock or version. If both turns
  read before either saves, the second save replaces the first. The concurrent map makes each step safe, not
  the three together. Allow one turn at a time for each conversation.
about_zh: 一次写入分三步：读出会话、追加、保存整个列表，其间既没有锁也没有版本号。如果两轮都在对方保存之前读取，后一次保存就会覆盖前一次。并发 Map 只保证每一步安全，不保证三步合起来安全。同一个会话应当一次只处理一轮。
covers: [WIN-4, WIN-5, C40]
client:
  advisors: [{kind: memory}]
schedule: [A memory.write, B memory.write, A reads, B reads, A saves, B saves, A ends, B ends]
turns:
  - name: A
    user: From the phone
    conversation: a
    provider: [{reply: To the phone}]
    expect: {outcome: ok}
  - name: B
    user: From the laptop
    conversation: a
    provider: [{reply: To the laptop}]
    expect:
      outcome: ok
      memory: {a: [{user: From the laptop}, {assistant: To the phone}, {assistant: To the laptop}]}
      anomalies: [lost-update, interleaved-turns]
