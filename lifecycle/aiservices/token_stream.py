"""`TokenStream` and its response handler: a second tool loop, which counts and stores differently."""

from collections.abc import Callable
from itertools import count
from typing import Protocol

from lifecycle.aiservices.context import Context
from lifecycle.aiservices.memory import Memory
from lifecycle.aiservices.model import Handler
from lifecycle.aiservices.tools import ends_the_loop
from lifecycle.core.errors import JavaError
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Message, Messages


class Callbacks(Protocol):
    """What the caller registers. `error` can come more than once, and `complete` can follow it."""

    def token(self, text: str, cancel: Callable[[], None]) -> None: ...

    def thinking(self, text: str) -> None: ...

    def tool(self, name: str) -> None: ...

    def error(self, error: JavaError) -> None: ...

    def complete(self, answer: Message) -> None: ...


class TokenStream:
    """Its question is in memory already, even if it is never started."""

    def __init__(self, context: Context, messages: Messages, memory: Memory, parent: Scope) -> None:
        self._context, self._messages, self._memory, self._parent = context, messages, memory, parent

    def start(self, callbacks: Callbacks) -> None:
        """Java returns at once and calls back on other threads. The twin returns after the last callback."""
        with self._parent.open("client", "token_stream") as scope:
            relay = _Relay(callbacks, scope, hold=bool(self._context.output_guardrails))
            answer = self._ask(self._messages, relay, scope)
            try:
                self._continue(answer, relay, callbacks, scope)
            except JavaError as error:
                relay.error(error)
            except _Blocked:
                scope.annotate({"lifecycle.blocked": "true"})

    def _continue(self, answer: Message | None, relay: "_Relay", callbacks: Callbacks, scope: Scope) -> None:
        memory, tools = self._memory, self._context.tools
        for done in count():
            if answer is None:
                return
            # The only place where a streamed answer is stored, so a cancel stores none.
            memory.add(answer, scope)
            if not answer.calls:
                answer = self._guarded(answer, relay, scope)
                break
            if done == tools.max_round_trips:
                raise tools.exceeded()
            batch = []
            for call in answer.calls:
                batch.append(execution := tools.execute(call, scope))
                callbacks.tool(execution.tool.name)
                memory.add(execution.result, scope)
            if ends_the_loop(batch):
                break
            relay.held.clear()
            answer = self._ask(memory.messages(scope), relay, scope)
        assert answer
        with scope.open("response", "complete"):
            callbacks.complete(answer)

    def _guarded(self, answer: Message, relay: "_Relay", scope: Scope) -> Message:
        def ask(messages: Messages) -> Message:
            # `StreamingToSynchronousChatExecutor` passes errors on, and waits only for a completion.
            again = self._ask(messages, _Errors(relay.error), scope)
            if again is None:
                raise _Blocked
            return again

        def follow(messages: Messages) -> Message:
            errors: list[JavaError] = []
            again = self._ask(messages, _Errors(errors.append), scope)
            if errors or again is None:
                raise errors[0]
            return again

        answer = self._context.guarded(answer, self._memory, ask, follow, scope)
        relay.replay()
        return answer

    def _ask(self, messages: Messages, handler: Handler, scope: Scope) -> Message | None:
        return self._context.model.stream(messages, self._context.tools.tools, handler, scope)


class _Blocked(Exception):
    """Here LangChain4j leaves a thread waiting for ever."""


class _Relay(Handler):
    """Hands a response on to the caller. Under output guardrails it holds the tokens back."""

    def __init__(self, callbacks: Callbacks, scope: Scope, *, hold: bool) -> None:
        self._callbacks, self._scope, self._hold = callbacks, scope, hold
        self.held: list[str] = []

    def token(self, text: str) -> None:
        if self._hold:
            self.held.append(text)
        else:
            self._callbacks.token(text, self._cancel)

    def thinking(self, text: str) -> None:
        self._callbacks.thinking(text)

    def error(self, error: JavaError) -> None:
        self._scope.mark(error)
        self._callbacks.error(error)

    def replay(self) -> None:
        """A retry's tokens never come here, so after a reprompt these are the ones that were rejected."""
        for text in self.held:
            self._callbacks.token(text, _cannot_cancel)

    def _cancel(self) -> None:
        self.cancelled = True
        self._scope.mark(GeneratorExit())


class _Errors(Handler):
    def __init__(self, report: Callable[[JavaError], None]) -> None:
        self._report = report

    def error(self, error: JavaError) -> None:
        self._report(error)


def _cannot_cancel() -> None:
    raise JavaError("UnsupportedFeatureException", "Streaming cancellation is not supported")
