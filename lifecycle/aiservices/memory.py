"""`MessageWindowChatMemory`, and the list that stands in for it when a service has no memory."""

from typing import Protocol

from lifecycle.core.events import Conversations, MemoryOp, StoreOp
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Message, Messages


class Memory(Protocol):
    def messages(self, parent: Scope) -> Messages: ...

    def add(self, message: Message, parent: Scope) -> None: ...


class WindowMemory:
    """One conversation of a store. Every message is its own write, and nothing is ever rolled back."""

    def __init__(self, store: Conversations, id: str, window: int) -> None:
        self._store, self._id, self._window = store, id, window
        self._attributes = {"lifecycle.conversation": id}

    def messages(self, parent: Scope) -> Messages:
        read = MemoryOp(name="memory.read", conversation=self._id)
        with parent.open("memory-read", read.name, self._attributes, read):
            read.messages = trimmed(self._store.get(self._id, ()), self._window)
        return read.messages

    def add(self, message: Message, parent: Scope) -> None:
        write = MemoryOp(name="memory.write", conversation=self._id, messages=(message,))
        attributes = {**self._attributes, "lifecycle.role": message.role}
        with parent.open("memory-write", write.name, attributes, write) as scope:
            # No lock spans the read and the save, so overlapping calls lose messages.
            scope.report(read := StoreOp(name="store.read", conversation=self._id))
            read.messages = self._store.get(self._id, ())
            kept = list(trimmed(read.messages, self._window))
            if message.role == "system" and (old := next((m for m in kept if m.role == "system"), None)):
                if old == message:
                    return
                # The new one goes to the end, so it is sent in the middle of the conversation.
                kept.remove(old)
            messages = trimmed((*kept, message), self._window)
            scope.report(StoreOp(name="store.save", conversation=self._id, messages=messages))
            self._store[self._id] = messages


class Transcript:
    """The messages of one call, forgotten when it ends."""

    def __init__(self, messages: Messages) -> None:
        self._messages = messages

    def messages(self, parent: Scope) -> Messages:
        return self._messages

    def add(self, message: Message, parent: Scope) -> None:
        self._messages += (message,)


def trimmed(messages: Messages, window: int) -> Messages:
    """`ensureCapacity`. A tool call takes its results along, but only those that are already stored."""
    if len(messages) <= window:
        return messages
    kept = list(messages)
    while len(kept) > window:
        oldest = 1 if kept[0].role == "system" else 0
        if kept.pop(oldest).calls:
            while oldest < len(kept) and kept[oldest].role == "tool":
                del kept[oldest]
    return tuple(kept)
