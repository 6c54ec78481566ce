# A lab is a set-up, some turns, and what each turn should do. `lifecycle schema` lists every key.
title: My set-up

# The ChatClient's defaults. Describe your own chain here.
client:
  system: Be brief.
  tools: [weather]
  advisors:
    # Other kinds: prompt-memory, logger, tool-loop, validation, retry, short-circuit, edit, observer, java.
    - {kind: memory}                         # MessageChatMemoryAdvisor, at its default order
    - {kind: safeguard, words: [password]}   # SafeGuardAdvisor
    - {kind: probe, name: audit, order: 10}  # stands for a BaseAdvisor of yours; a lower order is further out

memory: {window: 20, store: in-memory}       # store: sql is the JDBC repository
tools:
  weather: {result: sunny}

turns:
  - user: Hello
    conversation: a
    provider:                                # one step for each HTTP request
      - {status: 503}
      - {reply: Hi}
    expect:                                  # only the keys given here are compared
      text: Hi
      requests: 2
      waits: [2]                             # seconds, on a simulated clock

  - user: Tell me a story
    conversation: a
    mode: stream
    provider:
      - {reply: [Once, " upon"], end: reset} # the connection breaks after two chunks
    expect:
      outcome: error
      anomalies: [half-turn]
      memory: {a: [{user: Hello}, {assistant: Hi}, {user: Tell me a story}]}
