# A lab is a set-up, some turns, and what each turn should do. `lifecycle schema` lists every key.
title: My AI Service
framework: langchain4j

# What AiServices.builder() is given. Describe your own service here.
client:
  system: Be brief.
  tools: [weather]
  advisors:
    # Other kinds: output-guard, retry.
    - {kind: memory}                         # MessageWindowChatMemory
    - {kind: safeguard, words: [password]}   # an input guardrail

memory: {window: 20}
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

  - user: Tell me a story
    conversation: a
    mode: stream
    provider:
      - {reply: [Once, " upon"], end: reset} # the connection breaks after two chunks
    expect:
      outcome: error
      anomalies: [fragment-stored]
