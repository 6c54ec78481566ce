"""A LangChain4j lab's set-up as an application: the services, and the code that a caller would write."""

from collections.abc import Callable
from functools import partial
from typing import Any

import httpx
from msgspec import to_builtins

from lifecycle.aiservices.context import Context
from lifecycle.aiservices.guardrails import Guardrail, Verdict
from lifecycle.aiservices.memory import WindowMemory
from lifecycle.aiservices.model import OpenAiModel
from lifecycle.aiservices.service import AiService
from lifecycle.aiservices.token_stream import TokenStream
from lifecycle.aiservices.tools import Tool, ToolService
from lifecycle.core.errors import JavaError
from lifecycle.core.events import Conversations, Ended, Mark, Started
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Message
from lifecycle.lab import schema
from lifecycle.lab.directions import initial_memory, store_of
from lifecycle.lab.interfaces import call_of, model_options, of_kind


class ServiceApplication:
    def __init__(self, lab: schema.Lab, http: httpx.BaseTransport) -> None:
        self._lab = lab
        self._model = OpenAiModel(
            http,
            to_builtins(model_options(lab)),
            return_thinking=lab.model.return_thinking,
            send_thinking=lab.model.send_thinking,
        )
        names = dict.fromkeys(store_of(lab, turn) for turn in lab.turns)
        self._stores = {name: initial_memory(lab) for name in names}
        self._services = {name: self._service(store) for name, store in self._stores.items()}

    def play(self, index: int, scope: Scope) -> None:
        lab, turn = self._lab, self._lab.turns[index]
        store, service = self._stores[store_of(lab, turn)], self._services[store_of(lab, turn)]
        scope.report(Started(memory=_dump(store)))
        invoke: Callable[[], Any] = partial(service.invoke, *call_of(lab, turn), scope)
        for retry in reversed(of_kind(lab, schema.Retry)):
            invoke = partial(_retried, invoke, retry, scope)
        caller = _Caller(turn.cancel_after)
        ended = caller.ended
        try:
            result = invoke()
            if not isinstance(result, TokenStream):
                ended.value, ended.text = result, result or "" if turn.returns == "string" else ""
            elif turn.reads:
                result.start(caller)
        except JavaError as error:
            ended.error = error.chain
        ended.text += "".join(callback.get("token", "") for callback in ended.callbacks)
        ended.outcome = "error" if ended.error else "cancelled" if ended.cancelled else "ok"
        ended.memory = _dump(store)
        scope.report(ended)

    def _service(self, store: Conversations) -> AiService:
        lab = self._lab
        guards = of_kind(lab, schema.OutputGuard)
        context = Context(
            model=self._model,
            memory=partial(WindowMemory, store, window=lab.memory.window)
            if of_kind(lab, schema.Memory)
            else None,
            tools=ToolService(
                [_tool(name, lab.tools[name]) for name in lab.client.tools], lab.client.max_round_trips
            ),
            input_guardrails=[
                _guardrail(g, Verdict(rewrite=g.rewrite) if g.rewrite else Verdict(failure="blocked"))
                for g in of_kind(lab, schema.Safeguard)
            ],
            output_guardrails=[
                _guardrail(g, Verdict(failure="blocked", retry=g.retry, reprompt=g.reprompt)) for g in guards
            ],
            max_retries=guards[0].attempts if guards else 0,
        )
        return AiService(context)


class _Caller:
    """Registers every callback of a stream, and writes down what it is told."""

    def __init__(self, cancel_after: int | None) -> None:
        self.ended = Ended()
        self._cancel_after, self._tokens = cancel_after, 0

    def token(self, text: str, cancel: Callable[[], None]) -> None:
        self.ended.callbacks.append({"token": text})
        self._tokens += 1
        if self._tokens == self._cancel_after:
            self.ended.cancelled = True
            cancel()

    def thinking(self, text: str) -> None:
        self.ended.callbacks.append({"thinking": text})

    def tool(self, name: str) -> None:
        self.ended.callbacks.append({"tool": name})

    def error(self, error: JavaError) -> None:
        self.ended.callbacks.append({"error": error.type})
        self.ended.error = self.ended.error or error.chain

    def complete(self, answer: Message) -> None:
        self.ended.callbacks.append({"complete": answer.text or ""})


def _retried(invoke: Callable[[], Any], spec: schema.Retry, scope: Scope) -> Any:
    """It sees only what the method throws. A stream's errors come later, and go to `onError`."""
    for remaining in reversed(range(spec.attempts)):
        try:
            scope.report(Mark(name=f"{spec.label}.attempt"))
            return invoke()
        except JavaError:
            if not remaining:
                raise
    raise AssertionError("there is at least one attempt")


def _guardrail(spec: schema.Safeguard | schema.OutputGuard, tripped: Verdict) -> Guardrail:
    return Guardrail(spec.label, lambda text: tripped if any(w in text for w in spec.words) else Verdict())


def _tool(name: str, spec: schema.Tool) -> Tool:
    def method(_: str | None) -> str:
        if spec.throws:
            # Checked or not makes no difference here.
            raise JavaError("Exception", "tool failed")
        return spec.result

    return Tool(name, method, spec.input, spec.return_direct)


def _dump(store: Conversations) -> Conversations:
    return {conversation: messages for conversation, messages in store.items() if messages}
