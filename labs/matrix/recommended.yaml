title: Recommended
title_zh: 推荐配置
about: >-
  The guard outermost, then the three drop-in advisors, with a read timeout and three attempts.
  No single fault leaves a half turn, a doubled question, a fragment, a misfiled answer or a poisoned history.
  It does not cure overlapping turns, an answer lost to a failed write or a failing advisor, an endless tool loop,
  a shared options object, an advisor at the lowest precedence, or reasoning that 1.1.3 never sends back.
  The guard reads neither answers nor tool results, and a second read of a refusal gets past it.
about_zh: >-
  防护放在最外层，其内是三个替换 Advisor，再加上读取超时和三次尝试。任何单个故障都不会留下半轮对话、重复的问题、残片、存错会话的回答或被污染的历史。它治不了：并发的轮次、因写入失败或
  Advisor 出错而丢失的回答、不终止的工具循环、共用的 options 对象、最低优先级的 Advisor，以及 1.1.3
  从不回传的推理内容。防护不检查回答和工具结果，对拒绝结果的第二次读取也能绕过它。
model:
  read_timeout: 60
  retry: {max_attempts: 3, on_http_codes: [429]}
memory: {store: sql}
tools: {weather: {result: sunny}}
client:
  tools: [weather]
  advisors:
    - {kind: safeguard, order: highest, words: [password], reply: I cannot help with that.}
    - {kind: turn-memory}
    - {kind: safe-retry}
    - {kind: finish-guard}
