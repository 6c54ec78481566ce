"""Random Spring AI labs: every key and kind that both engines run."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from lifecycle.analysis.random_labs import parts
from lifecycle.analysis.random_labs.parts import NOT_BLANK, TEXT, WORD, few, joined, mostly, part, pick
from lifecycle.chain.advisor_chain import HIGHEST, LOWEST
from lifecycle.chain.request import CONVERSATION_ID
from lifecycle.lab import schema
from lifecycle.lab.schema import Database, Lab, Turn

_YES, _NO = pick(True), pick(False)
# Few values, so that ties and the built-in orders' neighbours are common.
_NUMBER = pick(0, 0, 1, -1, HIGHEST + 300, HIGHEST + 1000, HIGHEST + 100, LOWEST - 1)
_ORDER = (2, mostly(_NUMBER, pick("highest", "lowest")))
_NAME = (1, pick("p", "q", "r"))
_CONTEXT = mostly(
    st.dictionaries(pick("k", "tenant"), WORD, min_size=1),
    st.fixed_dictionaries({CONVERSATION_ID: pick("b")}),
)
_PARAMS = st.dictionaries(mostly(pick("x", "y"), pick("first", "a.b", "名", "x-y"), 10), TEXT, min_size=1)
_TEMPLATE = mostly(
    NOT_BLANK,
    joined(
        *(
            "Say ",
            "{x}",
            "{x}",
            "{y}",
            "{ x }",
            "{first}",
            "{x-y}",
            "\\{x\\}",
            "\\",
            "}",
            "\n",
            "\r\n",
            "  ",
            "\t",
        ),
        *('{"a": 1}', "{}", "{名}", "{two words}", "."),
        most=6,
    ),
    4,
)

_MEMORY = part(schema.Memory, order=(4, _ORDER[1]))
_PROBE = part(schema.Probe, name=_NAME, order=_ORDER, only=(8, pick("call", "stream")), priority=(10, _YES))
_ADVISOR = st.one_of(
    _MEMORY,
    _PROBE,
    part(schema.Observer, name=_NAME, order=_ORDER),
    part(
        schema.Edit,
        name=_NAME,
        order=_ORDER,
        append_user=(3, TEXT),
        append_system=(3, TEXT),
        options=(4, parts.OPTION_VALUES),
        context=(3, _CONTEXT),
        append_reply=(3, TEXT),
        response_context=(4, _CONTEXT),
    ),
    part(schema.Retry, order=_ORDER, attempts=(3, pick(1, 3)), copy_chain=(4, _NO)),
    part(schema.PromptMemory, order=_ORDER),
    part(schema.Safeguard, order=_ORDER, words=(1, few(pick("secret", "你好", "HiHi"), 2)), reply=(2, TEXT)),
    part(schema.ToolLoop, order=(3, _NUMBER), history=(3, _NO)),
    part(schema.TurnMemory, order=(4, _ORDER[1]), keep_cancelled=(2, _YES)),
    part(schema.FinishGuard, order=(4, _ORDER[1])),
    part(schema.SafeRetry, order=(4, _ORDER[1]), attempts=(3, pick(1, 2))),
    mostly(
        part(schema.Logger, order=_ORDER),
        part(schema.ShortCircuit, order=_ORDER, reply=(1, TEXT), keep_context=(2, _NO)),
        2,
    ),
    mostly(_PROBE, part(schema.Validation, order=(3, _NUMBER), repeats=(2, pick(0, 1))), 2),
)
_OPTIONS = mostly(
    part(schema.Options, portable=(4, _YES), **parts.OPTION_KEYS),
    part(schema.Options, portable=(1, _YES), top_k=(1, pick(5))),
    15,
)
_SIDE: dict[str, tuple[int, SearchStrategy[Any]]] = {
    "system_params": (10, _PARAMS),
    "user_params": (8, _PARAMS),
    "context": (8, _CONTEXT),
    "tool_context": (6, _CONTEXT),
}
_CLIENT = part(
    schema.Client,
    system=(3, _TEMPLATE),
    user=(10, _TEMPLATE),
    options=(5, _OPTIONS),
    advisors=(1, st.builds(list.__add__, mostly(few(_MEMORY, 1), st.builds(list), 3), few(_ADVISOR))),
    tools=(1, pick([], ["find"], [*parts.TOOL_NAMES], [*parts.TOOL_NAMES])),
    **_SIDE,
)
_RETRY = part(
    schema.BootRetry,
    max_attempts=(1, pick(1, 2, 4)),
    initial_interval=(2, pick(0.1, 1.5)),
    multiplier=(2, pick(2, 3)),
    max_interval=(2, pick(4.0, 60.0)),
    on_client_errors=(3, _YES),
    on_http_codes=(3, few(pick(429, 400, 503))),
    exclude_on_http_codes=(3, few(pick(429, 500, 503))),
)
_MODEL = part(schema.Model, options=(5, parts.OPTION_VALUES), retry=(5, _RETRY), read_timeout=(6, pick(30.0)))
_STORE_EVENTS = (
    "memory.read",
    "memory.write",
    "memory.write.answer",
    "store.read",
    "store.save",
    "store.insert",
)
_FAULT = parts.faults(
    *_STORE_EVENTS, "memory.write", "p.before", "p.after", "q.after", "tool.find", "http", "retry.attempt"
)


@cache
def _turns(*, sql: bool) -> SearchStrategy[list[Turn]]:
    keys: dict[str, tuple[int, SearchStrategy[Any]]] = {
        "user": (1, mostly(_TEMPLATE, pick(None, None, " "), 15)),
        "system": (8, _TEMPLATE),
        "messages": (8, few(parts.MESSAGE)),
        "options": (5, mostly(_OPTIONS, st.builds(schema.Options, reuse=pick("shared")), 2)),
        "advisors": (5, few(_ADVISOR, 2)),
        "tools": (12, few(pick(*parts.TOOL_NAMES), 1)),
        "conversation": (1, mostly(parts.CONVERSATION, st.none(), 8)),
        "instance": (8, pick("2")),
        "reads": (10, pick(0, 2, 2, 3)),
        "fail": (5, few(_FAULT, 2)),
        **_SIDE,
    }
    if sql:
        keys["database_down"] = (8, parts.faults(*_STORE_EVENTS, "http"))
    call = part(
        Turn, provider=(1, parts.steps(stream=False)), view=(4, pick("entity", "response-entity")), **keys
    )
    stream = part(
        Turn,
        provider=(1, parts.steps(stream=True)),
        mode=(1, pick("stream")),
        cancel_after=(4, pick(1, 1, 2, 3)),
        **keys,
    )
    return few(call | stream)


@cache
def _stores(databases: tuple[Database, ...]) -> SearchStrategy[schema.Store]:
    keys: dict[str, tuple[int, SearchStrategy[Any]]] = {
        "window": (3, pick(1, 2, 3, 4)),
        "initial": (4, st.dictionaries(pick("a", "default"), few(parts.MESSAGE, 4), min_size=1)),
    }
    table = part(
        schema.Store,
        store=(1, pick("sql")),
        database=(1, pick(*databases or [None])),
        variant=(4, pick("append-only", "append-only", "newest-first", "newest-first", "unbound-limit")),
        **keys,
    )
    return mostly(part(schema.Store, shared=(4, _YES), **keys), table, 2 if databases else 4)


_SET_UP = part(Lab, client=(1, _CLIENT), model=(1, _MODEL), tools=(1, parts.TOOLS), rules=(4, parts.RULES))


@st.composite
def labs(draw: st.DrawFn, databases: Sequence[Database] = ()) -> Lab:
    lab = draw(_SET_UP)
    lab.memory = draw(_stores(tuple(databases)))
    if lab.memory.store == "sql":  # the table refuses null text, so such a lab could not start
        for messages in lab.memory.initial.values():
            messages[:] = [message for message in messages if message.assistant is not None]
    lab.turns = draw(_turns(sql=lab.memory.store == "sql"))
    return parts.overlapped(draw, lab)
