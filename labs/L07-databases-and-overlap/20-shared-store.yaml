title: With one database, any instance can take the next turn
title_zh: 共用一个数据库，下一轮由哪个实例处理都可以
about: >-
  The memory advisor keeps nothing between requests and reads the store each time. A shared table therefore
  cures the split history. It does not order turns that overlap, as the earlier labs show.
about_zh: 记忆 Advisor 在两次请求之间不保留任何状态，每次都重新读取仓库。所以共用一张表就能解决历史分裂。但正如前面的实验所示，它并不能给重叠的轮次排序。
covers: [WIN-1]
memory: {store: sql}
client:
  advisors: [{kind: memory}]
turns:
  - instance: one
    user: I am Ada
    conversation: a
    provider: [{reply: Hello Ada}]
    expect: {anomalies: []}
  - instance: two
    user: Who am I?
    conversation: a
    provider: [{reply: Ada}]
    expect:
      requests: [{messages: [{user: I am Ada}, {assistant: Hello Ada}, {user: 'Who am I?'}]}]
      anomalies: []
