title: The default window keeps 20 messages and deletes the rest
title_zh: 默认窗口保留 20 条消息，其余的直接删除
about: >-
  Each write reads the conversation, appends, trims, and saves the whole list in place of the old one. Evicted
  messages are gone from the store, so it cannot serve as a chat log. The read comes before the first write,
  so this request still carries all 20 and the new question.
about_zh: 每次写入都是先读出整个会话，追加、裁剪，再用整个列表替换原来的内容。被淘汰的消息会从仓库里删掉，所以它不能当聊天记录用。读取发生在第一次写入之前，因此这次请求仍然带着全部 20 条消息和新问题。
covers: [WIN-1, WIN-2, WIN-5, C40]
memory:
  initial:
    a: [{user: Q1}, {assistant: A1}, {user: Q2}, {assistant: A2}, {user: Q3}, {assistant: A3}, {user: Q4},
        {assistant: A4}, {user: Q5}, {assistant: A5}, {user: Q6}, {assistant: A6}, {user: Q7}, {assistant: A7},
        {user: Q8}, {assistant: A8}, {user: Q9}, {assistant: A9}, {user: Q10}, {assistant: A10}]
client:
  advisors: [{kind: memory}]
turns:
  - user: Q11
    conversation: a
    provider: [{reply: A11}]
    expect:
      usage: {prompt: 210, completion: 1, total: 211}  # the scripted provider counts 10 for each message
      memory:
        a: [{user: Q2}, {assistant: A2}, {user: Q3}, {assistant: A3}, {user: Q4}, {assistant: A4}, {user: Q5},
            {assistant: A5}, {user: Q6}, {assistant: A6}, {user: Q7}, {assistant: A7}, {user: Q8}, {assistant: A8},
            {user: Q9}, {assistant: A9}, {user: Q10}, {assistant: A10}, {user: Q11}, {assistant: A11}]
