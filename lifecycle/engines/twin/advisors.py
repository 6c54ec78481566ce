"""The twin's side of each advisor kind in the lab format."""

from contextlib import closing
from typing import assert_never

from msgspec.structs import asdict, replace

from lifecycle.chain.advisor_chain import Advisor, Chain
from lifecycle.chain.advisors.aggregating import LoggerAdvisor
from lifecycle.chain.advisors.base import BaseAdvisor
from lifecycle.chain.advisors.memory import MessageMemoryAdvisor, PromptMemoryAdvisor
from lifecycle.chain.advisors.safeguard import SafeGuardAdvisor
from lifecycle.chain.advisors.tool_loop import ToolLoopAdvisor
from lifecycle.chain.advisors.validation import ValidationAdvisor
from lifecycle.chain.memory.window import WindowMemory
from lifecycle.chain.request import Request
from lifecycle.chain.response import Generation, Response, Stream, made_up
from lifecycle.core.errors import JavaError, Unmodelled
from lifecycle.core.events import Mark
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Message
from lifecycle.dropins.finish_guard import FinishGuardAdvisor
from lifecycle.dropins.safe_retry import SafeRetryAdvisor
from lifecycle.dropins.turn_memory import TurnMemoryAdvisor
from lifecycle.lab import schema


def build_advisor(spec: schema.Advisor, memory: WindowMemory) -> Advisor:
    advisor = _of_kind(spec, memory)
    if spec.rank is not None:
        advisor.order = spec.rank
    return advisor


def _of_kind(spec: schema.Advisor, memory: WindowMemory) -> Advisor:
    match spec:
        case schema.Probe():
            probe = _Probe(spec.label)
            probe.priority = spec.priority
            probe.modes = (spec.only,) if spec.only else probe.modes
            return probe
        case schema.Observer():
            return _Observer(spec.label)
        case schema.Edit():
            return _Edit(spec)
        case schema.ShortCircuit():
            return _ShortCircuit(spec)
        case schema.Retry():
            return _Retry(spec)
        case schema.Memory():
            return MessageMemoryAdvisor(memory)
        case schema.PromptMemory():
            return PromptMemoryAdvisor(memory)
        case schema.Safeguard():
            return SafeGuardAdvisor(spec.words, spec.reply)
        case schema.Logger():
            return LoggerAdvisor()
        case schema.ToolLoop():
            return ToolLoopAdvisor(history=spec.history)
        case schema.Validation():
            return ValidationAdvisor(spec.repeats)
        case schema.TurnMemory():
            return TurnMemoryAdvisor(memory, keep_cancelled=spec.keep_cancelled)
        case schema.FinishGuard():
            return FinishGuardAdvisor()
        case schema.SafeRetry():
            return SafeRetryAdvisor(spec.attempts)
        case schema.OutputGuard():
            raise AssertionError("checked on loading")
        case schema.ThreadLocal():
            raise Unmodelled("Reactor's threads")
        case schema.Java():
            raise Unmodelled(f"your class {spec.class_}")
    assert_never(spec)


class _Probe(BaseAdvisor):
    def __init__(self, name: str) -> None:
        self.name = name

    def before(self, request: Request, scope: Scope) -> Request:
        scope.report(Mark(name=f"{self.name}.before"))
        return request

    def after(self, response: Response, scope: Scope) -> Response:
        scope.report(Mark(name=f"{self.name}.after"))
        return response


class _Edit(_Probe):
    def __init__(self, spec: schema.Edit) -> None:
        super().__init__(spec.label)
        self._spec = spec

    def before(self, request: Request, scope: Scope) -> Request:
        spec = self._spec
        request = super().before(request, scope).copied()
        if spec.append_user is not None:
            request = request.appending_to_user(spec.append_user)
        if spec.append_system is not None:
            request = request.with_system(f"{request.first_system().text}{spec.append_system}")
        values = (
            {key: value for key, value in asdict(spec.options).items() if value is not None}
            if spec.options
            else {}
        )
        return Request(request.messages, replace(request.options, **values), request.context | spec.context)

    def after(self, response: Response, scope: Scope) -> Response:
        spec = self._spec
        generations = super().after(response, scope).generations
        if spec.append_reply is not None:
            generations = tuple(
                Generation(
                    Message("assistant", (g.message.text or "") + spec.append_reply, calls=g.message.calls),
                    g.finish,
                )
                for g in generations
            )
        return replace(response, generations=generations, context=response.context | spec.response_context)


class _Observer(Advisor):
    def __init__(self, name: str) -> None:
        self.name = name

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        scope.report(Mark(name=f"{self.name}.before", seen=request.view()))
        return chain.call(request, scope)

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        scope.report(Mark(name=f"{self.name}.before", seen=request.view()))
        return chain.stream(request, scope)


class _ShortCircuit(Advisor):
    def __init__(self, spec: schema.ShortCircuit) -> None:
        self.name, self._spec = spec.label, spec

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        scope.report(Mark(name=f"{self.name}.before"))
        return made_up(self._spec.reply, request.context if self._spec.keep_context else {})

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        yield self.call(request, chain, scope)


class _Retry(Advisor):
    def __init__(self, spec: schema.Retry) -> None:
        self.name, self._spec = spec.label, spec

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        for _ in range(self._spec.attempts - 1):
            try:
                return self._attempt(chain, scope).call(request, scope)
            except JavaError:
                continue
        return self._attempt(chain, scope).call(request, scope)

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        # Like Reactor's retry(), it cannot take back the chunks that an earlier attempt sent on.
        for remaining in reversed(range(self._spec.attempts)):
            try:
                with closing(self._attempt(chain, scope).stream(request, scope)) as chunks:
                    yield from chunks
                return
            except JavaError:
                if not remaining:
                    raise

    def _attempt(self, chain: Chain, scope: Scope) -> Chain:
        scope.report(Mark(name=f"{self.name}.attempt"))
        return chain.after(self) if self._spec.copy_chain else chain
