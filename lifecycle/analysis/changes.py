"""What each advisor changed: the difference between what it received and what it passed on."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any, Literal

from msgspec import Struct

from lifecycle.core.events import TERMINALS, Entered, RequestView, ResponseView
from lifecycle.core.messages import Messages
from lifecycle.lab.history import TurnLog
from lifecycle.lab.record import plain_messages


class Change(Struct, frozen=True):
    """Entries that left or joined one part. An entry is a message, or a key with its value."""

    part: Literal["prompt", "options", "context", "response"]
    way: Literal["in", "out"]
    removed: list[dict[str, Any]]
    added: list[dict[str, Any]]


class Visit(Struct, frozen=True):
    advisor: str
    order: int
    changes: list[Change]
    inner_runs: int
    outcome: str


def visits(log: TurnLog) -> Iterator[Visit]:
    """Each pass through an advisor, outermost first. The terminal, which calls the model, is left out."""
    for entered in log.entered:
        inner, left = log.inside(entered), log.left.get(entered.id)
        if inner or entered.advisor not in TERMINALS:
            changes = [change for change in _changes(log, entered) if change.removed or change.added]
            yield Visit(entered.advisor, entered.order, changes, len(inner), left.outcome if left else "open")


def _changes(log: TurnLog, entered: Entered) -> Iterator[Change]:
    inner = log.inside(entered)
    if not inner:
        return
    got: RequestView = entered.request
    passed = inner[0].request
    yield Change("prompt", "in", *_messages(got.messages, passed.messages))
    yield Change("options", "in", *_entries(got.options, passed.options))
    yield Change("context", "in", *_entries(got.context, passed.context))
    back, returned = _response(log, inner[-1]), _response(log, entered)
    if back and returned:
        yield Change("response", "out", *_messages(back.messages, returned.messages))
        yield Change("context", "out", *_entries(back.context, returned.context))


def _response(log: TurnLog, entered: Entered) -> ResponseView | None:
    left = log.left.get(entered.id)
    return left.response if left else None


_Difference = tuple[list[dict[str, Any]], list[dict[str, Any]]]


def _messages(before: Messages, after: Messages) -> _Difference:
    removed, added = [], []
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes() if before != after else []
    for edit, old_start, old_end, new_start, new_end in edits:
        if edit != "equal":
            removed += plain_messages(before[old_start:old_end])
            added += plain_messages(after[new_start:new_end])
    return removed, added


def _entries(before: Mapping[str, Any], after: Mapping[str, Any]) -> _Difference:
    return (
        [{key: value} for key, value in before.items() if after.get(key) != value],
        [{key: value} for key, value in after.items() if before.get(key) != value],
    )
