title: Memory
client:
  advisors: [{kind: memory}]
