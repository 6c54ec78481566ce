"""Between a lab and the harness: the plan that it is sent, and the history that comes back."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct, UnsetType, structs

from lifecycle.aiservices.formats import INSTRUCTIONS
from lifecycle.chain.advisors.memory import MEMORY_HEAD, MEMORY_TAIL
from lifecycle.chain.advisors.safeguard import DEFAULT_REFUSAL
from lifecycle.chain.advisors.validation import COMPLAINT
from lifecycle.chain.structured import FORMAT_INSTRUCTION
from lifecycle.chain.tools import BAD_NUMBER
from lifecycle.core.events import AnyEvent
from lifecycle.core.hook import Span
from lifecycle.lab import directions, schema
from lifecycle.lab.directions import Trigger
from lifecycle.lab.history import MAX_EVENTS, History
from lifecycle.lab.interfaces import service_plan
from lifecycle.provider.on_socket import OnSocket

# The twin's words for the sentences that a harness reports, by the harness's key.
WORDING: dict[str, str] = {
    "refusal": DEFAULT_REFUSAL,
    "memory-head": MEMORY_HEAD,
    "memory-tail": MEMORY_TAIL,
    "format": FORMAT_INSTRUCTION,
    "complaint": COMPLAINT,
    **{str(returns): sentence for returns, sentence in INSTRUCTIONS.items()},
    "bad-number": BAD_NUMBER,
}
# What else a framework's harness needs to be told about a lab.
EXTRAS: dict[schema.Framework, Callable[[schema.Lab], dict[str, Any]]] = {"langchain4j": service_plan}
# Only Python plays the provider and judges.
_WITHHELD = ("provider", "expect")


class Result(Struct):
    events: list[AnyEvent]
    # For each HTTP request, by its number: how many events came before it.
    exchanges: list[int]
    spans: list[list[Span]]
    wording: dict[str, str]
    missed_cues: list[int]


def plan_of(lab: schema.Lab, *, paced: bool) -> dict[str, Any]:
    """The lab with every default written out and every direction parsed, so Java repeats neither."""
    whole = _spelled_out(lab)
    whole["memory"]["initial"] = directions.initial_memory(lab)
    for at, turn in enumerate(lab.turns):
        whole["turns"][at] |= {
            "messages": directions.explicit_messages(lab, at),
            "context": directions.context_of(turn),
            "store": directions.store_of(lab, turn),
            "faults": [Trigger.parse(fault) for fault in turn.fail],
            "outages": [Trigger.parse(turn.database_down)] if turn.database_down else [],
            "paced": paced and not turn.read_delay,
        }
    return (EXTRAS[lab.framework](lab) if lab.framework in EXTRAS else {}) | {
        "lab": whole,
        "cues": directions.cues(lab),
        "batches": directions.batches(lab),
        "max_events": MAX_EVENTS,
    }


def _spelled_out(value: Any) -> Any:
    if isinstance(value, list):
        return [_spelled_out(item) for item in value]
    if isinstance(value, dict):
        return {key: _spelled_out(item) for key, item in value.items()}
    if not isinstance(value, Struct):
        return value
    parts = {
        key: _spelled_out(part)
        for key, part in zip(value.__struct_encode_fields__, structs.astuple(value), strict=True)
        if key not in _WITHHELD and not isinstance(part, UnsetType)
    }
    if isinstance(value, schema.AdvisorBase):
        parts |= {"kind": value.kind, "name": value.label, "order": value.rank}
    return parts


def history_of(result: Result, provider: OnSocket) -> History:
    """The harness saw each request leave. What arrived and what was sent back is the provider's to say."""
    events = result.events
    for number, position in reversed(list(enumerate(result.exchanges))):
        if exchange := provider.exchange(number):
            events.insert(position, exchange)
    wording = {sentence: WORDING[key] for sentence, key in result.wording.items()}
    return History(
        events=events, spans=result.spans.__getitem__, wording=wording, missed_cues=result.missed_cues
    )
