"""Strategies for the parts of a lab that every framework has."""

import json
from collections.abc import Callable
from typing import Any, TypeVar, get_args

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from lifecycle.lab import schema

T = TypeVar("T")


def pick(*values: Any) -> SearchStrategy[Any]:
    return st.sampled_from(values)


def mostly(usual: SearchStrategy[T], rare: SearchStrategy[T], odds: int = 5) -> SearchStrategy[T]:
    """`rare` once in `odds` times."""
    return pick(*[usual] * (odds - 1), rare).flatmap(lambda chosen: chosen)


def part(build: Callable[..., T], **keys: tuple[int, SearchStrategy[Any]]) -> SearchStrategy[T]:
    """Each key is given as (n, strategy), and is set once in n times. Dense labs would all fail early."""
    dice = {key: pick(*range(odds)) for key, (odds, _) in keys.items()}

    @st.composite
    def built(draw: st.DrawFn) -> T:
        return build(
            **{key: draw(value) for key, (odds, value) in keys.items() if draw(dice[key]) == odds - 1}
        )

    return built()


def few(items: SearchStrategy[T], most: int = 3) -> SearchStrategy[list[T]]:
    return pick(*range(1, most + 1)).flatmap(lambda size: st.lists(items, min_size=size, max_size=size))


def joined(*pieces: str, most: int = 4) -> SearchStrategy[str]:
    return few(pick(*pieces), most).map("".join)


WORD = pick("Hi", "Why?", "secret", "sec", "ret", "你好", "12", "ok then")
ODD_TEXT = joined(
    *("", " ", "\n", "\r\n", "\t", "\xa0", "\u2028", "\x1f", "😀", '"', "\\", "{", "}", "{x}", "<b>", "'"),
    *("null", "true", "1.50", "[1]", "data: ", "[DONE]", "a", "%s"),
) | st.text(max_size=6)
TEXT = mostly(WORD, ODD_TEXT)
NOT_BLANK = TEXT.map(lambda text: text if text.strip() else f"{text}x")
CHUNKS = mostly(few(TEXT), TEXT)
CONVERSATION = mostly(
    pick("a", "a", "a", "b"), pick("A", "a ", "default", "c" * 36, "c" * 37, "😀" * 19, "对话", " "), 8
)
TOOL_NAMES = ("find", "sendMail")
RULES = pick(*get_args(schema.RuleSet)) | few(pick(*get_args(schema.RuleSet)))

_SCALAR = pick(
    '"Ann"', '"41"', "41", "41.0", "41.5", "-1", "1e2", "null", "true", '""', '" 7 "', "3000000000"
)
_VALUE = mostly(_SCALAR, pick("[]", "{}", '["a", 1]', '{"a": null}'))
PERSON = st.builds(
    lambda wrap, body: wrap.replace("@", body),
    mostly(
        pick("@"),
        pick(
            "```json\n@\n```",
            "```\n@```",
            "```@```",
            "<think>hm</think> @",
            "Sure: @",
            "@ Done.",
            " @\n",
            "[@]",
        ),
        3,
    ),
    pick('{"name": "Ann", "age": 41}', '{"name": "Ann"}', '{"name": "Ann", "age": 41, "x": 1}', '{"name":')
    | st.builds('{{"name": {}, "age": {}}}'.format, _VALUE, _VALUE),
)
ARGUMENTS = mostly(
    pick('{"input":"x"}', '{"input":7}'),
    pick("", " ", "{}", "null", "[]", '{"input":', "x", '"x"', '{"other":1}', '{"input":"x"} more')
    | st.builds('{{"input":{}}}'.format, _VALUE),
    3,
)
TOOL = part(
    schema.Tool,
    result=(1, TEXT),
    throws=(5, pick("unchecked", "checked")),
    return_direct=(6, pick(True)),
    input=(6, pick("int")),
)
TOOLS = st.fixed_dictionaries(dict.fromkeys(TOOL_NAMES, TOOL))
OPTION_KEYS: dict[str, tuple[int, SearchStrategy[Any]]] = {
    "model": (2, pick("deepseek-chat", "deepseek-reasoner", "")),
    "temperature": (2, pick(0.0, 0.2, 1.0)),
    "max_tokens": (3, pick(0, 64)),
    "top_p": (4, pick(0.5, 1.0)),
}
OPTION_VALUES = part(schema.OptionValues, **OPTION_KEYS)
MESSAGE = st.one_of(
    part(schema.LabMessage, user=(1, TEXT)),
    part(schema.LabMessage, system=(1, TEXT)),
    part(schema.LabMessage, tool=(1, mostly(TEXT, st.none()))),
    part(
        schema.LabMessage,
        assistant=(1, mostly(TEXT, st.none(), 8)),
        tool_calls=(3, few(pick(*TOOL_NAMES), 2)),
        reasoning=(4, WORD),
    ),
)

_TOOL_NAME = mostly(pick(*TOOL_NAMES), pick("missing", ""), 10)
_FINISH = pick("stop", "length", "content_filter", "tool_calls", "insufficient_system_resource", "")
_TIMING: dict[str, tuple[int, SearchStrategy[Any]]] = {
    "end": (5, pick("close", "reset", "reset", "hang")),
    "times": (8, pick(2, 3)),
    "when": (12, pick("question", "tool-result")),
    "stall": (12, pick(1.0, 90.0)),
}
_FRAGMENT: SearchStrategy[dict[str, Any]] = part(
    dict,
    index=(1, pick(0, 1)),
    id=(2, pick("c1", "c2", "")),
    function=(
        1,
        mostly(
            part(dict, name=(2, _TOOL_NAME), arguments=(1, pick('{"input":', '"x"}', "{}", ""))),
            st.none(),
            12,
        ),
    ),
)


def _payloads(key: str) -> SearchStrategy[str]:
    """Bodies or chunks as a faulty gateway might send them. `key` is `message` or `delta`."""

    def omitting(**keys: tuple[int, SearchStrategy[Any]]) -> SearchStrategy[Any]:
        nulled = {name: (odds, mostly(value, st.none(), 12)) for name, (odds, value) in keys.items()}
        return part(dict, **nulled)

    message = omitting(
        role=(2, mostly(pick("assistant"), pick("user", "robot", ""))),
        content=(1, mostly(TEXT, pick(5, ["a"]), 15)),
        reasoning_content=(5, WORD),
        tool_calls=(3, few(_FRAGMENT, 2) | st.builds(list)),
    )
    choice = omitting(index=(1, pick(0)), finish_reason=(2, _FINISH), **{key: (1, message)})
    usage = omitting(
        prompt_tokens=(1, pick(0, 3)), completion_tokens=(1, pick(4)), total_tokens=(1, pick(0, 7))
    )
    choices = mostly(few(choice, 1), st.lists(choice, max_size=2))
    whole = omitting(id=(1, pick("r1")), model=(2, pick("m")), choices=(1, choices), usage=(4, usage))
    junk = pick("", " ", "{", "null", "[]", "7", '"a"', "<html>", "[DONE]", '{"error":{"message":"busy"}}')
    return mostly(whole.map(json.dumps), junk)


def steps(*, stream: bool) -> SearchStrategy[list[schema.Step]]:
    """Some replies, then mostly a healthy one for whatever else is asked."""
    answer = part(
        schema.Step,
        reply=(1, mostly(CHUNKS, PERSON, 4)),
        reasoning=(4, CHUNKS),
        finish=(6, _FINISH),
        repeat=(15, pick(2, 5)),
        **_TIMING,
    )
    call = part(schema.ScriptedCall, name=(1, _TOOL_NAME), arguments=(1, ARGUMENTS))
    calling = part(
        schema.Step,
        tool_calls=(1, few(call, 2)),
        reply=(4, CHUNKS),
        reasoning=(3, CHUNKS),
        finish=(8, _FINISH),
        **_TIMING,
    )
    status = mostly(pick(400, 401, 408, 429, 500, 503), st.integers(400, 599))
    failing = part(schema.Step, status=(1, status), body=(4, TEXT), times=(4, pick(2, 3, 10)))
    payloads = few(_payloads("delta"), 4) if stream else few(_payloads("message"), 1)
    raw = part(schema.Step, raw=(1, payloads), end=_TIMING["end"])
    queued = part(
        schema.Step,
        reply=(1, CHUNKS),
        stall=(1, pick(1.0, 90.0)),
        keep_alive=(1, pick(True)),
        end=_TIMING["end"],
    )
    step = pick(*[answer] * 7, *[calling] * 5, *[failing] * 3, *[raw] * 4, queued).flatmap(lambda one: one)
    healthy = st.builds(lambda: [schema.Step(reply=["Fine", "."], times="forever")])
    return st.builds(list.__add__, few(step), mostly(healthy, st.builds(list), 12))


def faults(*events: str) -> SearchStrategy[str]:
    return st.builds(str.__add__, pick(*events), pick("", "", "", "#2", "#3", "#*"))


_CUES = few(
    st.tuples(pick(0, 1, 2), pick("reads", "reads", "saves", "saves", "http", "memory.read", "ends")), 6
)


def overlapped(draw: st.DrawFn, lab: schema.Lab) -> schema.Lab:
    """Gives a schedule to one in four of the labs that have several turns."""
    if len(lab.turns) > 1 and draw(pick(False, False, False, True)):
        for name, turn in zip("ABC", lab.turns, strict=False):
            turn.name = name
        lab.schedule = [f"{'ABC'[turn % len(lab.turns)]} {event}" for turn, event in draw(_CUES)]
    return lab
