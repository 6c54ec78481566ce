"""DeepSeek's checks on a request's messages. A lab turns them on by name."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from lifecycle.core.events import RequestView
from lifecycle.core.messages import Message, Messages
from lifecycle.core.text import Text

MAX_THOUGHTS = 100_000  # a server may run for days


class Thoughts:
    """Which answers came with reasoning. The reasoning rules bind only those."""

    def __init__(self, seeds: Iterable[Message] = ()) -> None:
        self._keys: OrderedDict[tuple[str, str | None], None] = OrderedDict()
        for message in seeds:
            self.add(message)

    def add(self, answer: Message) -> None:
        if answer.reasoning:
            self._keys[self.key(answer)] = None
            if len(self._keys) > MAX_THOUGHTS:
                self._keys.popitem(last=False)
        else:
            self._keys.pop(self.key(answer), None)

    def missing(self, messages: Messages) -> Iterator[int]:
        """The indexes of answers that are repeated without the reasoning they came with."""
        for at, message in enumerate(messages if self._keys else ()):
            if message.role == "assistant" and message.reasoning is None and self.key(message) in self._keys:
                yield at

    @staticmethod
    def key(answer: Message) -> tuple[str, str | None]:
        return ("call", answer.calls[0].id) if answer.calls else ("text", answer.text or "")


def unpaired(messages: Messages) -> Iterator[int]:
    """The indexes of tool calls not followed by all their results, and of results without a call."""
    asking = 0
    waiting: list[str | None] = []
    for at, message in enumerate(messages):
        if message.role == "tool":
            for result in message.results:
                if result.id in waiting:
                    waiting.remove(result.id)
                else:
                    yield at
            continue
        if waiting:
            yield asking
        asking, waiting = at, [call.id for call in message.calls]
    if waiting:
        yield asking


def _sent_back(request: RequestView, thoughts: Thoughts) -> Iterator[int]:
    return (at for at, message in enumerate(request.messages) if message.reasoning is not None)


def _missing_in_this_turn(request: RequestView, thoughts: Thoughts) -> Iterator[int]:
    question = max((at for at, message in enumerate(request.messages) if message.role == "user"), default=-1)
    return (at for at in thoughts.missing(request.messages) if at > question)


def _missing_in_a_tool_turn(request: RequestView, thoughts: Thoughts) -> Iterator[int]:
    turn, turns, with_calls = 0, [], set()
    for message in request.messages:
        turn += message.role == "user"
        turns.append(turn)
        if message.calls:
            with_calls.add(turn)
    return (at for at in thoughts.missing(request.messages) if turns[at] in with_calls)


def missing_with_tools(request: RequestView, thoughts: Thoughts) -> Iterator[int]:
    return thoughts.missing(request.messages if "tools" in request.options else ())


class Rule(Struct, frozen=True):
    name: str
    demand: Text
    basis: Text
    culprits: Callable[[RequestView, Thoughts], Iterator[int]]
    refusal: str


_DOCUMENTED = Text("documented", "有文档")
_REQUIRED = "reasoning_content must be passed back"

RULES = {
    rule.name: rule
    for rule in (
        Rule(
            "tool-pairing",
            Text(
                "Each tool call is followed by its result, and each result follows its call.",
                "工具调用后必须紧跟其结果，结果前必须有对应调用。",
            ),
            Text("only reported by users", "仅有用户报告"),
            lambda request, _: unpaired(request.messages),
            "tool_calls and tool messages must pair up",
        ),
        Rule(
            "reasoning-r1",
            Text("Before V3.2: reasoning must not be sent back.", "V3.2 之前：不得回传推理内容。"),
            _DOCUMENTED,
            _sent_back,
            "reasoning_content must not be sent",
        ),
        Rule(
            "reasoning-v3.2",
            Text(
                "From 2025-12: reasoning is required on answers since the last question.",
                "2025-12 起：最后一个问题之后的回答必须带推理内容。",
            ),
            Text("documented; its scope is only reported by users", "有文档；适用范围仅有用户报告"),
            _missing_in_this_turn,
            _REQUIRED,
        ),
        Rule(
            "reasoning-v4",
            Text(
                "From 2026-04: reasoning is required for every turn that called a tool.",
                "2026-04 起：调用过工具的轮次必须带推理内容。",
            ),
            _DOCUMENTED,
            _missing_in_a_tool_turn,
            _REQUIRED,
        ),
        Rule(
            "reasoning-2026-08",
            Text(
                "By 2026-08: a request that offers tools needs the reasoning of all earlier answers.",
                "截至 2026-08：带 tools 的请求必须带上此前所有回答的推理内容。",
            ),
            Text("documented; users' reports on enforcement conflict", "有文档；是否强制执行，用户报告不一"),
            missing_with_tools,
            _REQUIRED,
        ),
    )
}
CURRENT = ("tool-pairing", "reasoning-2026-08")


def rules_named(names: Iterable[str]) -> list[Rule]:
    return [RULES[rule] for name in names for rule in (CURRENT if name == "current" else (name,))]
