"""What overlapping turns and several instances do to one conversation."""

from collections import Counter
from collections.abc import Iterator

from lifecycle.analysis.anomalies.entry import Witnesses, across_turns
from lifecycle.core.events import MemoryOp, StoreOp
from lifecycle.core.messages import Messages
from lifecycle.core.text import Text
from lifecycle.lab.directions import store_of
from lifecycle.lab.history import TurnLog

_Place = tuple[str, str]  # a store, and a conversation in it


@across_turns(
    Text("update lost", "更新丢失"),
    Text("Overlapping turns erased a message.", "并发的轮次互相覆盖，抹掉了一条消息。"),
)
def lost_update(logs: list[TurnLog]) -> Witnesses:
    reads: dict[int, StoreOp] = {}
    overtaken: dict[int, StoreOp] = {}
    places: dict[int, _Place] = {}
    for place, op in _overlapping(logs):
        if op.name == "store.read" and isinstance(op, StoreOp):
            reads[op.turn], places[op.turn] = op, place
            overtaken.pop(op.turn, None)
        elif op.name == "store.save" and isinstance(op, StoreOp):
            places.pop(op.turn, None)
            overtaken.update({turn: op for turn in places if places[turn] == place})
            if other := overtaken.pop(op.turn, None):
                # Counted, because two overlapping turns may well ask the same.
                kept = _counted(logs[op.turn].ended.memory.get(op.conversation, ()))
                meanwhile = _counted(other.messages) - _counted(reads[op.turn].messages)
                if meanwhile - (kept - _counted(op.messages)):
                    yield reads[op.turn], other, op


@across_turns(
    Text("turns interleaved", "轮次交错"),
    Text(
        "Another turn's message is stored between a question and its answer.",
        "一个问题和它的回答之间，插入了另一轮的消息。",
    ),
)
def interleaved_turns(logs: list[TurnLog]) -> Witnesses:
    # A write takes effect at its save, which a schedule can delay.
    writing: dict[int, MemoryOp] = {}
    last_saved: dict[_Place, MemoryOp] = {}
    asked: dict[int, MemoryOp] = {}
    for place, op in _overlapping(logs):
        if isinstance(op, MemoryOp):
            writing[op.turn] = op
        elif op.name == "store.save" and (write := writing.get(op.turn)):
            previous, last_saved[place] = last_saved.get(place), write
            if any(message.role == "user" for message in write.messages):
                asked[op.turn] = write
            elif previous and previous.turn != op.turn and op.turn in asked and write.messages:
                yield asked[op.turn], previous, write


@across_turns(
    Text("history split", "历史分裂"),
    Text(
        "One conversation has a different history on each instance.",
        "同一个会话在每个实例上各有一份不同的历史。",
    ),
)
def split_history(logs: list[TurnLog]) -> Witnesses:
    first_write: dict[str, dict[str, MemoryOp]] = {}
    reported: set[_Place] = set()
    for log in logs:
        store = store_of(log.lab, log.turn)
        for read in log.done("memory.read"):
            elsewhere = [op for other, op in first_write.get(read.conversation, {}).items() if other != store]
            if elsewhere and (store, read.conversation) not in reported:
                reported.add((store, read.conversation))
                yield elsewhere[0], read
        for write, _ in log.written:
            first_write.setdefault(write.conversation, {}).setdefault(store, write)


def _counted(messages: Messages) -> Counter[tuple[str, str | None]]:
    return Counter((message.role, message.text) for message in messages)


def _overlapping(logs: list[TurnLog]) -> Iterator[tuple[_Place, MemoryOp | StoreOp]]:
    """All turns' operations that succeeded, in the order in which they happened."""
    for event in logs[0].history.events if logs and logs[0].lab.schedule else ():
        if isinstance(event, MemoryOp | StoreOp) and not event.failed:
            log = logs[event.turn]
            yield (store_of(log.lab, log.turn), event.conversation), event
