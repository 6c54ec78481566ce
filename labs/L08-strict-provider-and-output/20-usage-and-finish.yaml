title: 'The response tells what content() hides: usage and finish reason'
title_zh: content() 看不到的用量和结束原因，都在响应里
about: >-
  The model's own tool loop adds up the usage of its rounds: here 10 and 30 prompt tokens. The finish reason
  tells a whole answer from a cut one. A stream that closes early has neither, because both ride on its last
  chunk.
about_zh: 模型自带的工具循环会累加各轮的用量，这里输入 token 分别是 10 和 30。结束原因可以区分完整的回答和被截断的回答。提前关闭的流两者都没有，因为它们都在最后一个分片上。
covers: [TOOL-9, DS-6, DS-9, AGG-2, AGG-4]
tools: {weather: {result: sunny}}
turns:
  - user: Weather?
    tools: [weather]
    provider: [{tool_calls: [{name: weather}]}, {reply: Sunny}]
    expect: {finish: STOP, usage: {prompt: 40, completion: 2, total: 42}}
  - user: Tell a story
    mode: stream
    provider: [{reply: [Once, ' upon'], finish: length}]
    expect: {outcome: ok, finish: LENGTH, usage: {prompt: 10, completion: 2, total: 12}, anomalies: [silent-failure]}
  - user: Tell a story
    mode: stream
    provider: [{reply: [Once, ' upon'], end: close}]
    expect: {outcome: ok, finish: null, usage: {prompt: 0, completion: 0, total: 0}, anomalies: [silent-failure]}
