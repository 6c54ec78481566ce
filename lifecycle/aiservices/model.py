"""`OpenAiChatModel` and `OpenAiStreamingChatModel`, on the JDK's HTTP client."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import httpx
from httpx_sse import EventSource

from lifecycle.aiservices.codec import Assembly, Reply, answer_of, decode_reply, encode_request
from lifecycle.aiservices.tools import Tool
from lifecycle.core.errors import JavaError
from lifecycle.core.events import Waited
from lifecycle.core.hook import Scope
from lifecycle.core.http import io_error, open_exchange, post
from lifecycle.core.messages import Message, Messages

# LangChain4j adds up to a fifth to each, at random.
_WAITS = (0.5, 0.75)
_BY_STATUS = {
    401: "AuthenticationException", 403: "AuthenticationException", 404: "ModelNotFoundException",
    408: "TimeoutException", 429: "RateLimitException",
}  # fmt: skip
# All else is retried, even an exception that has nothing to do with the provider.
_NOT_RETRIED = ("AuthenticationException", "ModelNotFoundException", "InvalidRequestException")


class Handler:
    """Receives one streamed response as it arrives. An error does not end it."""

    cancelled = False

    def token(self, text: str) -> None:
        pass

    def thinking(self, text: str) -> None:
        pass

    def error(self, error: JavaError) -> None:
        pass


class OpenAiModel:
    def __init__(
        self,
        http: httpx.BaseTransport,
        options: dict[str, Any],
        *,
        return_thinking: bool = False,
        send_thinking: bool = False,
    ) -> None:
        self._http, self._options = http, options
        self._returns, self._sends = return_thinking, send_thinking
        self._attributes = {f"gen_ai.request.{name}": str(value) for name, value in options.items()}
        self._attributes |= {"gen_ai.operation.name": "chat", "gen_ai.system": "openai"}

    def chat(self, messages: Messages, tools: Sequence[Tool], parent: Scope) -> Message:
        """Only the HTTP exchange is retried, so memory writes and tools are not repeated."""
        with self._open(parent) as scope:
            body = encode_request(messages, tools, self._options, thinking=self._sends, stream=False)
            for wait in (*_WAITS, None):
                try:
                    reply = self._attempt(body, scope)
                    break
                except JavaError as error:
                    if wait is None or error.type in _NOT_RETRIED:
                        raise
                    scope.report(Waited(seconds=wait))
            _describe(scope, reply)
            return answer_of(reply, thinking=self._returns)

    def stream(
        self, messages: Messages, tools: Sequence[Tool], handler: Handler, parent: Scope
    ) -> Message | None:
        """Never retries. Returns the answer once the body ends or breaks, but not if refused or cancelled."""
        with self._open(parent) as scope:
            body = encode_request(messages, tools, self._options, thinking=self._sends, stream=True)
            with open_exchange(scope) as exchange:
                try:
                    with self._send(body, exchange) as response:
                        answer = self._read(response, handler, exchange, scope)
                except JavaError as error:
                    exchange.mark(error)
                    scope.mark(error)
                    handler.error(error)
                    return None
                if handler.cancelled:
                    exchange.mark(GeneratorExit())
                    scope.mark(GeneratorExit())
                    return None
                return answer

    def _read(self, response: httpx.Response, handler: Handler, exchange: Scope, scope: Scope) -> Message:
        assembly = Assembly()
        try:
            # Neither `[DONE]` nor a finish reason is needed, and a bad chunk only leaves a gap.
            for event in EventSource(response).iter_sse():
                try:
                    if event.data not in ("", "[DONE]"):
                        self._take(decode_reply(event.data), assembly, handler, scope)
                except JavaError as error:
                    scope.mark(error)
                    handler.error(error)
                if handler.cancelled:
                    break
        except httpx.TransportError as broken:
            # The parser reports the break and returns, and the client takes that for the end of the body.
            exchange.mark(lost := JavaError("LangChain4jException", str(broken), io_error(broken)))
            handler.error(lost)
        return assembly.answer(thinking=self._returns)

    def _take(self, chunk: Reply | None, assembly: Assembly, handler: Handler, scope: Scope) -> None:
        _describe(scope, chunk)
        if chunk and chunk.choices and (delta := chunk.choices[0].delta):
            if delta.text:
                handler.token(delta.text)
            if delta.thinking and self._returns:
                handler.thinking(delta.thinking)
            assembly.add(delta)

    def _attempt(self, body: bytes, parent: Scope) -> Reply | None:
        with open_exchange(parent) as scope, self._send(body, scope) as response:
            response.read()
            return decode_reply(response.text)

    @contextmanager
    def _send(self, body: bytes, scope: Scope) -> Iterator[httpx.Response]:
        """`JdkHttpClient` and `ExceptionMapper`."""
        try:
            with closing(post(self._http, body)) as response:
                status = response.status_code
                scope.annotate({"status": str(status)})
                if response.is_error:
                    text = response.read().decode()
                    other = "InternalServerException" if status >= 500 else "InvalidRequestException"
                    raise JavaError(_BY_STATUS.get(status, other), text, JavaError("HttpException", text))
                yield response
        except httpx.TransportError as error:
            kind = "TimeoutException" if isinstance(error, httpx.TimeoutException) else "RuntimeException"
            raise JavaError(kind, str(error), io_error(error)) from None

    def _open(self, parent: Scope) -> Scope:
        return parent.open("model", f"chat {self._options.get('model', '')}".strip(), self._attributes)


def _describe(scope: Scope, reply: Reply | None) -> None:
    if reply and reply.choices and (reason := reply.choices[0].finish_reason):
        scope.annotate({"gen_ai.response.finish_reasons": f'["{reason}"]'})
    if reply and (usage := reply.usage):
        scope.annotate({"gen_ai.usage.input_tokens": str(usage.prompt_tokens or 0)})
        scope.annotate({"gen_ai.usage.output_tokens": str(usage.completion_tokens or 0)})
