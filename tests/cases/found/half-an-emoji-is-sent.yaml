# The expectations were measured on the Spring AI 1.1.3 jars.
title: A validation error that quotes half an emoji still reaches the provider
client: {advisors: [{kind: validation, repeats: 1}]}
turns:
- user: Hi
  provider: [{reply: 😀, times: 2}]
  expect: {outcome: ok, text: 😀, requests: 2}
