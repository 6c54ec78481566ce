# The expectations were measured on the Spring AI 1.1.3 jars.
title: An error that no observation sees is still the one that a retry masks
client:
  options: {portable: true, top_k: 5}
  advisors: [{kind: retry, copy_chain: false}]
turns:
- user: Hi
  mode: stream
  expect: {message: No StreamAdvisors available, anomalies: [error-masked]}
