"""A lab's set-up as an application: the clients, and the code that a caller would write."""

from collections.abc import Callable
from contextlib import closing

import httpx
from msgspec.structs import asdict

from lifecycle.chain.client import CallResult, ChatClient, StreamResult
from lifecycle.chain.memory.window import Repository, WindowMemory
from lifecycle.chain.options import FIELDS, Options
from lifecycle.chain.spec import Spec
from lifecycle.chain.tools import CheckedError, Tool
from lifecycle.core.errors import JavaError, Unmodelled, illegal_state
from lifecycle.core.events import Ended, Started
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Messages
from lifecycle.deepseek.api import DeepSeekApi
from lifecycle.deepseek.model import DeepSeekModel
from lifecycle.deepseek.retry import RetryPolicy
from lifecycle.engines.twin.advisors import build_advisor
from lifecycle.lab import schema
from lifecycle.lab.directions import context_of, explicit_messages, store_of


class Application:
    def __init__(
        self, lab: schema.Lab, http: httpx.BaseTransport, new_repository: Callable[[], Repository]
    ) -> None:
        self._lab = lab
        self._tools = {name: _tool(name, tool) for name, tool in lab.tools.items()}
        self._reused: dict[str, Options] = {}
        policy = RetryPolicy(**asdict(lab.model.retry), boot=True) if lab.model.retry else None
        model = DeepSeekModel(
            DeepSeekApi(http, policy), _options(lab.model.options) if lab.model.options else None
        )
        self._instances: dict[str, tuple[ChatClient, WindowMemory]] = {}
        for store in dict.fromkeys(store_of(lab, turn) for turn in lab.turns):
            memory = WindowMemory(new_repository(), lab.memory.window)
            self._instances[store] = (
                ChatClient(model, self._spec(lab.client, memory, lab.client.context)),
                memory,
            )

    def play(self, index: int, scope: Scope) -> None:
        turn = self._lab.turns[index]
        if turn.read_delay:
            raise Unmodelled("Reactor's buffers, which a slow consumer overflows")
        client, memory = self._instances[store_of(self._lab, turn)]
        scope.report(Started(memory=memory.repository.dump()))
        ended = Ended()
        runtime = self._spec(turn, memory, context_of(turn), explicit_messages(self._lab, index))
        try:
            prompted = client.prompt(runtime, scope)
            result = prompted.stream() if turn.mode == "stream" else prompted.call()
        except JavaError as error:
            ended = Ended(outcome="error", error=error.chain)
        else:
            for _ in range(turn.reads):
                ended = _read(result, turn, Ended(cancelled=ended.cancelled))
        ended.memory = memory.repository.dump()
        scope.report(ended)

    def _spec(
        self, side: schema.Client, memory: WindowMemory, context: dict[str, str], messages: Messages = ()
    ) -> Spec:
        options = None
        if side.options:
            options = _options(side.options)
            if side.options.reuse:
                options = self._reused.setdefault(side.options.reuse, options)
        return Spec(
            system=side.system,
            user=side.user,
            options=options,
            messages=messages,
            advisors=[build_advisor(advisor, memory) for advisor in side.advisors],
            tools=[self._tools[name] for name in side.tools],
            system_params=side.system_params,
            user_params=side.user_params,
            context=context,
            tool_context=side.tool_context,
        )


def _read(result: CallResult | StreamResult, turn: schema.Turn, ended: Ended) -> Ended:
    received: list[str] = []
    try:
        if isinstance(result, StreamResult):
            with closing(result.content()) as chunks:
                for chunk in chunks:
                    received.append(chunk)
                    if len(received) == turn.cancel_after:
                        ended.outcome, ended.cancelled = "cancelled", True
                        break
        elif turn.view == "entity":
            ended.value = result.entity()
        elif turn.view == "response-entity":
            response, ended.value = result.response_entity()
            received.append(response.text or "")
        else:
            received.append(result.content() or "")
    except JavaError as error:
        ended.outcome, ended.error = "error", error.chain
    ended.text = "".join(received)
    return ended


def _options(given: schema.OptionValues) -> Options:
    portable = isinstance(given, schema.Options) and given.portable
    values = {name: value for name, value in asdict(given).items() if name in FIELDS}
    return Options(kind="portable" if portable else "deepseek", **values)


def _tool(name: str, spec: schema.Tool) -> Tool:
    def method(_: str | None) -> str:
        if spec.throws:
            raise (
                CheckedError("IOException", "tool failed")
                if spec.throws == "checked"
                else illegal_state("tool failed")
            )
        return spec.result

    return Tool(name, method, spec.return_direct, spec.input == "int")
