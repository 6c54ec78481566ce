"""Random LangChain4j labs: every key and kind that an AI Service has."""

from collections.abc import Sequence
from typing import Any, get_args

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from lifecycle.aiservices.formats import Format
from lifecycle.analysis.random_labs import parts
from lifecycle.analysis.random_labs.parts import NOT_BLANK, TEXT, few, joined, mostly, part, pick
from lifecycle.lab import schema
from lifecycle.lab.interfaces import of_kind
from lifecycle.lab.schema import Database, Lab, Step, Turn

_YES = pick(True)
_PARAMS = st.dictionaries(mostly(pick("x", "y"), pick("it", "arg0", "名", "a b"), 6), TEXT, min_size=1)
_TEMPLATE = mostly(
    NOT_BLANK,
    joined(
        *(
            "Say ",
            "{{x}}",
            "{{x}}",
            "{{ y }}",
            "{{it}}",
            "{{ it }}",
            "{{arg0}}",
            "{{arg1}}",
            "{{名}}",
            "{{a b}}",
        ),
        *("{x}", "{{", "}}", "{", "\n", " ", "\u2028", "$1", "\\", ""),
    ),
    5,
)
_WORDS = few(pick("secret", "你好", "Hi", "Fine", "e"), 2)
_NAME = (2, pick("p", "q"))
_ADVISOR = st.one_of(
    part(schema.Safeguard, name=_NAME, words=(1, _WORDS), rewrite=(2, NOT_BLANK)),
    part(schema.OutputGuard, name=_NAME, words=(1, _WORDS), reprompt=(1, NOT_BLANK)),
    part(schema.OutputGuard, name=_NAME, words=(1, _WORDS), retry=(2, _YES)),
    part(schema.Retry, attempts=(3, pick(1, 3))),
)
_MEMORY = mostly(few(part(schema.Memory), 1), st.builds(list), 4)
_CLIENT = part(
    schema.Client,
    system=(3, _TEMPLATE),
    user=(10, _TEMPLATE),
    system_params=(8, _PARAMS),
    user_params=(12, _PARAMS),
    advisors=(1, st.builds(list.__add__, _MEMORY, st.lists(_ADVISOR, max_size=3))),
    tools=(1, pick([], ["find"], [*parts.TOOL_NAMES], [*reversed(parts.TOOL_NAMES)])),
    max_round_trips=(4, pick(1, 2, 3)),
)
_SET_UP = part(
    Lab,
    framework=(1, pick("langchain4j")),
    client=(1, _CLIENT),
    tools=(1, parts.TOOLS),
    rules=(4, parts.RULES),
    model=(
        1,
        part(
            schema.Model,
            options=(5, parts.OPTION_VALUES),
            read_timeout=(6, pick(30.0, 100.0)),
            return_thinking=(2, _YES),
            send_thinking=(2, _YES),
        ),
    ),
    memory=(
        1,
        part(
            schema.Store,
            window=(3, pick(1, 2, 3, 4)),
            initial=(4, st.dictionaries(pick("a", "default"), few(parts.MESSAGE, 4), min_size=1)),
            shared=(4, _YES),
        ),
    ),
)

# Answers that are right, or nearly right, for each return type.
_SCALARS = {
    "boolean": pick("true", "False", "TRUE", "yes", "True.", "1"),
    "int": pick(
        "42", "-7", "+3", "42.0", "4.2e1", "4.5", ".0", "5.", "1e400", "2147483648", "４２", "1_0", "0x1"
    ),
    "enum": pick("POSITIVE", "neutral", "[Negative]", "[ positive ]", "[[neutral]]", "MIXED"),
    "list": joined(
        "a", "1. b", "\n", "\n", "\r\n", " ", ",", "[", "]", '["a", " b"]', '[1, null, {"k": [1.5]}]'
    ),
}
_WRAPS = pick(
    "@", "@", "@", " @\n", "It is @", '"@"', '{"value": @}', '{"value": "@"}', '{"values": @}', "{@", "{}"
)
_TYPED = {
    name: st.builds(lambda wrap, text: wrap.replace("@", text), _WRAPS, texts)
    for name, texts in _SCALARS.items()
}
_TYPED["person"] = st.builds(
    "{}{}".format, parts.PERSON, mostly(pick(""), joined("{", "}", "[]", '"', "\\", "{}", " "), 3)
)

_KEYS: dict[str, tuple[int, SearchStrategy[Any]]] = {
    "user": (1, _TEMPLATE),
    "system": (6, _TEMPLATE),
    "system_params": (8, _PARAMS),
    "user_params": (6, _PARAMS),
    "conversation": (1, mostly(parts.CONVERSATION, pick(None, None, ""), 5)),
    "instance": (8, pick("2")),
    "fail": (
        5,
        few(
            parts.faults(
                *("memory.read", "memory.write", "memory.write.question", "memory.write.answer"),
                *(
                    "store.read",
                    "store.save",
                    "p.check",
                    "output-guard.check",
                    "tool.find",
                    "http",
                    "retry.attempt",
                ),
            ),
            2,
        ),
    ),
}


def _typed_call(returns: str) -> SearchStrategy[Turn]:
    answer = st.builds(lambda text: [Step(reply=text, times="forever")], _TYPED[returns])
    return part(
        Turn, returns=(1, pick(returns)), provider=(1, mostly(answer, parts.steps(stream=False))), **_KEYS
    )


_CALL = part(Turn, provider=(1, parts.steps(stream=False)), **_KEYS)
_STREAM = part(
    Turn,
    provider=(1, parts.steps(stream=True)),
    mode=(1, pick("stream")),
    cancel_after=(5, pick(1, 1, 2, 3)),
    reads=(15, pick(0)),
    **_KEYS,
)
_TURN = pick(_CALL, _CALL, _STREAM, _STREAM, _STREAM, st.one_of(*map(_typed_call, get_args(Format))))


@st.composite
def labs(draw: st.DrawFn, databases: Sequence[Database] = ()) -> Lab:
    lab = draw(_SET_UP)
    attempts = draw(pick(2, 2, 2, 3, 3, 1, 0))
    for guard in of_kind(lab, schema.OutputGuard):
        guard.attempts = attempts
    lab.turns = draw(few(_TURN.flatmap(lambda turn: turn)))
    return parts.overlapped(draw, lab)
