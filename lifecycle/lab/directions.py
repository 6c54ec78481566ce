"""A lab's directions in the form that engines follow: faults, schedule, and messages with call ids."""

import re
from collections import Counter, deque

from msgspec import UNSET, Struct

from lifecycle.chain.request import CONVERSATION_ID
from lifecycle.core.events import Conversations, MemoryOp, Site
from lifecycle.core.messages import Message, Messages, ToolCall, ToolResult, system, tool_results, user
from lifecycle.lab.schema import Lab, LabMessage, Turn

FAULT = re.compile(r"([^#]+?)(?:#([1-9][0-9]{0,5}|\*))?")
_VERBS = {"reads": "store.read", "saves": "store.save", "deletes": "store.insert", "ends": "end"}


class Trigger(Struct, frozen=True):
    """The `nth` time that an event happens in a turn. 0 is every time."""

    event: str
    nth: int

    @classmethod
    def parse(cls, text: str) -> "Trigger":
        match = FAULT.fullmatch(text)
        assert match, "checked on loading"
        return cls(match[1], 0 if match[2] == "*" else int(match[2] or 1))


class Tally:
    """Counts a turn's sites, under their names and under what they mean."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def add(self, site: Site) -> set[Trigger]:
        """Returns the triggers that this site sets off."""
        names = [site.name]
        if isinstance(site, MemoryOp) and site.name == "memory.write":
            if any(message.role == "user" for message in site.messages):
                names.append("memory.write.question")
            if any(message.is_answer for message in site.messages):
                names.append("memory.write.answer")
        self.counts.update(names)
        return {Trigger(name, nth) for name in names for nth in (0, self.counts[name])}


class Cue(Struct, frozen=True):
    """One step of a schedule: this turn runs until it has done this event."""

    turn: int
    event: str


def cues(lab: Lab) -> list[Cue]:
    names = {turn.name: at for at, turn in enumerate(lab.turns)}
    steps = [step.strip().split(" ", 1) for step in lab.schedule]
    return [Cue(names[name], _VERBS.get(event.strip(), event.strip())) for name, event in steps]


def batches(lab: Lab) -> list[list[int]]:
    """The turns in running order. Those from the first to the last in the schedule form one batch."""
    turns = [[at] for at in range(len(lab.turns))]
    if named := [cue.turn for cue in cues(lab)]:
        first, last = min(named), max(named)
        turns[first : last + 1] = [list(range(first, last + 1))]
    return turns


def store_of(lab: Lab, turn: Turn) -> str:
    """Which store a turn uses. A database is always shared; a map in memory belongs to its instance."""
    return "" if lab.memory.shared or lab.memory.store == "sql" else turn.instance


def context_of(turn: Turn) -> dict[str, str]:
    return turn.context if turn.conversation is None else turn.context | {CONVERSATION_ID: turn.conversation}


def initial_memory(lab: Lab) -> Conversations:
    return {name: messages_of(given, f"m{at}") for at, (name, given) in enumerate(lab.memory.initial.items())}


def explicit_messages(lab: Lab, turn: int) -> Messages:
    return messages_of(lab.turns[turn].messages, f"t{turn}")


def messages_of(given: list[LabMessage], prefix: str) -> Messages:
    """Labs write no call ids. Each tool message answers the oldest call that is still open."""
    messages = []
    waiting: deque[ToolCall] = deque()
    for at, message in enumerate(given):
        if message.system is not UNSET:
            messages.append(system(message.system))
        elif message.user is not UNSET:
            messages.append(user(message.user))
        elif message.assistant is not UNSET:
            calls = tuple(
                ToolCall(f"{prefix}_{at}_{n}", name, "{}") for n, name in enumerate(message.tool_calls)
            )
            waiting = deque(calls)
            messages.append(Message("assistant", message.assistant, message.reasoning, calls))
        elif isinstance(message.tool, str):
            call = waiting.popleft() if waiting else ToolCall(f"{prefix}_{at}", "unknown")
            messages.append(tool_results(ToolResult(call.id, call.name, message.tool)))
        else:
            messages.append(tool_results())
    return tuple(messages)
