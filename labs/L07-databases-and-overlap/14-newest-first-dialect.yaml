title: A dialect that reads the newest rows first scrambles the history
title_zh: 按时间倒序读取的方言会打乱历史
about: >-
  Nothing turns the rows round again, so the model gets the conversation backwards. Each write then saves that
  reversed list with new timestamps, and trims it from the front, where the newest messages now are. The
  window of 10 still applies, whatever limit the query has. Here it evicts the latest answer, and then the
  very question being answered.
about_zh: 读出的行不会再被倒回来，所以模型收到的是倒着的对话。每次写入又把这个倒序列表带着新的时间戳存回去，并从头部裁剪，而头部现在恰恰是最新的消息。不管查询里的 limit 是多少，10 条的窗口依然生效。本例中它先淘汰了最近的回答，接着淘汰了正在回答的那个问题。
covers: [WIN-1, JDBC-3, C43]
memory:
  store: sql
  variant: newest-first
  window: 10
  initial:
    a: [{user: Q1}, {assistant: A1}, {user: Q2}, {assistant: A2}, {user: Q3}, {assistant: A3},
        {user: Q4}, {assistant: A4}, {user: Q5}, {assistant: A5}]
client:
  advisors: [{kind: memory}]
turns:
  - user: Q6
    conversation: a
    provider: [{reply: A6}]
    expect:
      requests:
        - messages: [{assistant: A5}, {user: Q5}, {assistant: A4}, {user: Q4}, {assistant: A3}, {user: Q3},
                     {assistant: A2}, {user: Q2}, {assistant: A1}, {user: Q1}, {user: Q6}]
      memory:
        a: [{user: Q1}, {assistant: A1}, {user: Q2}, {assistant: A2}, {user: Q3}, {assistant: A3},
            {user: Q4}, {assistant: A4}, {user: Q5}, {assistant: A6}]
