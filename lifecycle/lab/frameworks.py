"""The frameworks that a lab can name, and the keys and kinds that only one of them has."""

from collections.abc import Container, Iterator
from functools import cache
from typing import Any, NamedTuple

from msgspec import NODEFAULT
from msgspec.structs import fields

from lifecycle.lab import schema
from lifecycle.lab.binding import Path
from lifecycle.lab.schema import Framework, Lab


class Traits(NamedTuple):
    title: str
    version: str
    # Seconds that the HTTP client waits when the lab sets no `read_timeout`.
    timeout: float | None
    # Whether a call's timeout still applies once the headers have arrived. A stream's never does.
    timeout_covers_body: bool


FRAMEWORKS: dict[Framework, Traits] = {
    "spring-ai": Traits("Spring AI", "1.1.3", None, True),
    "langchain4j": Traits("LangChain4j", "1.19.0", 60, False),
}

_ON_THE_CLIENT = "Move it to `client`."
_ON_THE_MODEL = "Set options in `model.options`."

# What each framework lacks: a part of a lab, its keys ("kind" is the part itself), and what to do instead.
LACKS: dict[Framework, list[tuple[type | tuple[type, ...], str, str]]] = {
    "spring-ai": [
        (schema.OutputGuard, "kind", "The nearest kind is `validation`."),
        (schema.Safeguard, "rewrite", "An `edit` advisor can change the text."),
        (schema.Client, "max_round_trips", "Its tool loop has no limit."),
        (schema.Model, "return_thinking send_thinking", "It returns reasoning and never sends it back."),
        (schema.Turn, "returns", "Use `view: entity`."),
        (schema.LabMessage, "format", ""),
        (schema.Expect, "callbacks", ""),
    ],
    "langchain4j": [
        (
            (
                *(schema.Probe, schema.Observer, schema.Edit, schema.ShortCircuit, schema.PromptMemory),
                *(schema.Logger, schema.ToolLoop, schema.Validation, schema.ThreadLocal, schema.Java),
                *(schema.TurnMemory, schema.FinishGuard, schema.SafeRetry),
            ),
            "kind",
            "Choose from: memory, safeguard, output-guard, retry.",
        ),
        (schema.AdvisorBase, "order", "Guardrails run in list order."),
        (schema.Retry, "copy_chain", "The caller calls the method again."),
        (schema.Safeguard, "reply", "A guardrail throws, or uses `rewrite`."),
        (schema.Client, "options", _ON_THE_MODEL),
        (schema.Client, "context tool_context", ""),
        (schema.Turn, "advisors tools max_round_trips", _ON_THE_CLIENT),
        (schema.Turn, "messages", "Put earlier messages in `memory.initial`."),
        (schema.Turn, "view", "Use `returns`."),
        (schema.Turn, "read_delay thread_local database_down", ""),
        (schema.Model, "retry", "Its model makes three attempts."),
        (schema.Store, "store database variant", "Its labs keep messages in memory."),
        (schema.Expect, "waits", "They have random jitter."),
        (schema.Expect, "finish usage context observed", ""),
    ],
}


def read_timeout(lab: Lab) -> float | None:
    return lab.model.read_timeout or FRAMEWORKS[lab.framework].timeout


def foreign(lab: Lab, written: Container[Path] = ()) -> Iterator[tuple[Path, str]]:
    """The keys and kinds that the lab uses and its framework lacks."""
    framework, title = lab.framework, FRAMEWORKS[lab.framework].title

    def walk(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
        if isinstance(value, list | dict):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                if not isinstance(item, str):
                    yield from walk(item, (*path, key))
        elif isinstance(value, schema.Part):
            lacks = _lacks(framework, type(value))
            if "kind" in lacks and isinstance(value, schema.AdvisorBase):
                yield (*path, "kind"), f'{title} has no advisor of kind "{value.kind}". {lacks["kind"]}'
                return
            for key, default in _defaults(type(value)):
                item = getattr(value, key)
                if key in lacks and (item != default or (*path, key) in written):
                    yield (*path, key), f'{title} has no "{key}" here. {lacks[key]}'
                elif item and not isinstance(item, str | int | float):
                    yield from walk(item, (*path, key))

    return walk(lab, ())


@cache
def _lacks(framework: Framework, part: type) -> dict[str, str]:
    other = next(name for name in FRAMEWORKS if name != framework)
    return {
        key: instead if instead in (_ON_THE_CLIENT, _ON_THE_MODEL) else _advice(instead, other)
        for parts, keys, instead in LACKS[framework]
        if issubclass(part, parts)
        for key in keys.split()
    }


def _advice(instead: str, other: Framework) -> str:
    return f"It needs `framework: {other}`. {instead}".strip()


@cache
def _defaults(part: type[schema.Part]) -> list[tuple[str, Any]]:
    return [
        (field.name, field.default if field.default_factory is NODEFAULT else field.default_factory())
        for field in fields(part)
    ]
