# How to ask this application a question: lifecycle matrix app.yaml --engine app
call:
  url: http://127.0.0.1:8080/chat
  json: {message: "{text}", conversationId: "{conversation}"}
stream:
  url: http://127.0.0.1:8080/chat/stream
  json: {message: "{text}", conversationId: "{conversation}"}
tool: {name: weather, arguments: {city: Hangzhou}}
blocked: password
