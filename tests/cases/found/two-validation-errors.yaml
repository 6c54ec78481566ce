# The expectations were measured on the Spring AI 1.1.3 jars.
title: Two different validation errors are wording, and no difference between the engines
client: {advisors: [{kind: memory}, {kind: validation, order: -2147483548}]}
turns:
- user: Who?
  conversation: a
  provider: [{reply: Ann}, {reply: "{"}, {reply: '{"name": "Ann", "age": 41}'}]
  expect: {outcome: ok, requests: 3}
