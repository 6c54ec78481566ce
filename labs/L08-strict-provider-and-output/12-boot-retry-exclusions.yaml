title: on-client-errors also retries what can never succeed
title_zh: on-client-errors 连不可能成功的请求也会重试
about: >-
  spring.ai.retry.on-client-errors makes every 4xx transient, a bad key as much as a rate limit. Each such
  call uses up all its attempts. Statuses under exclude-on-http-codes fail at once, but it is simpler to list
  only 429 under on-http-codes.
about_zh: spring.ai.retry.on-client-errors 会把所有 4xx 都变成可重试的，密钥错误和限流一视同仁，每次这样的调用都会耗尽全部尝试次数。列在 exclude-on-http-codes 里的状态码会立即失败，不过更简单的做法是只把 429 列入 on-http-codes。
covers: [RETRY-5]
model:
  retry: {max_attempts: 3, on_client_errors: true, exclude_on_http_codes: [402]}
turns:
  - user: Hello
    provider: [{status: 401, times: 3}]
    expect: {error: TransientAiException, message: HTTP 401, requests: 3, waits: [2, 10]}
  - user: Hello
    provider: [{status: 402}]
    expect: {error: NonTransientAiException, message: HTTP 402, requests: 1, waits: []}
