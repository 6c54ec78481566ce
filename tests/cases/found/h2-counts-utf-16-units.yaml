# The expectations were measured on the Spring AI 1.1.3 jars.
title: On H2, an emoji counts twice toward the 36 characters of an id
memory: {store: sql}
client: {advisors: [{kind: memory}]}
turns:
- user: Hi
  conversation: 😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀
  expect: {error: DataIntegrityViolationException, requests: 0, memory: {}}
