title: Nothing stops a model that keeps asking for tools
title_zh: 模型不停地请求工具，没有什么能拦住它
about: >-
  Neither the model's loop nor the tool advisor counts its rounds. A tool whose result invites another try can
  be called for ever, with a longer request each time. The scripted provider ends the lab with a 400 after 128
  rounds. In production, count the calls in the tool and throw a checked exception.
about_zh: 无论是模型自带的循环还是工具 Advisor，都不统计轮数。如果工具的结果总让模型想再试一次，它就会被无休止地调用，请求也一次比一次长。这里脚本化的模型服务在 128 轮之后用 400 终止了实验。在生产环境里，应当在工具里计数并抛出受检异常。
covers: [TOOL-1, TCA-1]
tools: {status: {result: try again}}
client:
  tools: [status]
turns:
  - user: Is it ready?
    provider: [{tool_calls: [{name: status}], times: forever}]
    expect:
      outcome: error
      requests: 129
      anomalies: [endless-tool-loop]
