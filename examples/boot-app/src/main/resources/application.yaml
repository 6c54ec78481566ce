server:
  address: 127.0.0.1
spring:
  application:
    name: boot-app
  ai:
    deepseek:
      # Where `lifecycle serve` and `lifecycle matrix --engine app` listen. They take any key.
      base-url: http://127.0.0.1:8399
      api-key: unused
management:
  tracing:
    enabled: false
---
spring:
  config:
    activate:
      on-profile: remedies
  ai:
    retry:
      max-attempts: 3
      on-http-codes: 429
  http:
    client:
      read-timeout: 60s
    reactiveclient:
      read-timeout: 60s
---
spring:
  config:
    activate:
      on-profile: traced
management:
  tracing:
    enabled: true
    sampling:
      probability: 1.0
  otlp:
    tracing:
      endpoint: ${spring.ai.deepseek.base-url}/v1/traces
