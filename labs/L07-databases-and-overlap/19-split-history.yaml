title: With the default store each instance has its own history
title_zh: 使用默认仓库时，每个实例各有一份历史
about: >-
  The default repository is a map in one process. Behind a load balancer, a conversation knows only the turns
  that happened to reach the same instance. No request fails; the assistant just seems to forget at random.
about_zh: 默认仓库只是单个进程里的一个 Map。放到负载均衡之后，会话只记得碰巧落在同一个实例上的那些轮次。没有任何请求失败，只是助手看起来时不时地失忆。
covers: [WIN-5]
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
    provider: [{reply: I do not know}]
    expect:
      requests: [{messages: [{user: 'Who am I?'}]}]
      memory: {a: [{user: 'Who am I?'}, {assistant: I do not know}]}
      anomalies: [split-history]
  - instance: one
    user: And now?
    conversation: a
    provider: [{reply: Ada}]
    expect:
      requests: [{messages: [{user: I am Ada}, {assistant: Hello Ada}, {user: 'And now?'}]}]
