"""`MessageWindowChatMemory`, and the default repository."""

from typing import Protocol

from lifecycle.core.errors import JavaError, illegal_argument
from lifecycle.core.events import Conversations, MemoryOp, StoreOp
from lifecycle.core.hook import Scope
from lifecycle.core.java import has_text
from lifecycle.core.messages import Messages


class Repository(Protocol):
    def find(self, conversation: str) -> Messages: ...

    def save(self, conversation: str, messages: Messages, scope: Scope) -> None:
        """Replace the whole conversation."""

    def dump(self) -> Conversations:
        """All that is stored, for the record."""


class InMemoryRepository:
    """Holds the message objects themselves, so reasoning and tool calls survive."""

    def __init__(self) -> None:
        self._conversations: Conversations = {}

    def find(self, conversation: str) -> Messages:
        return self._conversations.get(conversation, ())

    def save(self, conversation: str, messages: Messages, scope: Scope) -> None:
        self._conversations[conversation] = messages

    def dump(self) -> Conversations:
        return {conversation: messages for conversation, messages in self._conversations.items() if messages}


class WindowMemory:
    def __init__(self, repository: Repository | None = None, window: int = 20) -> None:
        self.repository = repository or InMemoryRepository()
        self._window = window

    def get(self, conversation: str, parent: Scope) -> Messages:
        read = MemoryOp(name="memory.read", conversation=conversation)
        with parent.open("memory-read", read.name, {"lifecycle.conversation": conversation}, read):
            _require_id(conversation)
            read.messages = self.repository.find(conversation)
        return read.messages

    def add(self, conversation: str, messages: Messages, parent: Scope) -> None:
        write = MemoryOp(name="memory.write", conversation=conversation, messages=messages)
        with parent.open(
            "memory-write", write.name, {"lifecycle.conversation": conversation}, write
        ) as scope:
            _require_id(conversation)
            # No lock or version spans the read and the save, so overlapping turns lose an update.
            step = StoreOp(name="store.read", conversation=conversation)
            try:
                scope.report(step)
                step.messages = self.repository.find(conversation)
                kept = trimmed(step.messages, messages, self._window)
                scope.report(step := StoreOp(name="store.save", conversation=conversation, messages=kept))
                self.repository.save(conversation, kept, scope)
            except JavaError:
                step.failed = True
                raise


def trimmed(stored: Messages, new: Messages, window: int) -> Messages:
    """Evict the oldest messages one by one, whatever turn or tool round they belong to."""
    if any(message.role == "system" and message not in stored for message in new):
        stored = tuple(message for message in stored if message.role != "system")
    kept, excess = [], len(stored) + len(new) - window
    for message in (*stored, *new):
        if excess > 0 and message.role != "system":
            excess -= 1
        else:
            kept.append(message)
    return tuple(kept)


def _require_id(conversation: str) -> None:
    if not has_text(conversation):
        raise illegal_argument("conversationId cannot be null or empty")
