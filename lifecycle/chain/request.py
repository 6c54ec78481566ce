"""What travels in: a Prompt (messages and options) and the advisors' context."""

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.chain.options import Options
from lifecycle.core.events import RequestView
from lifecycle.core.messages import Message, Messages, system, user

CONVERSATION_ID = "chat_memory_conversation_id"
OUTPUT_FORMAT = "spring.ai.chat.client.output.format"


class Request(Struct, frozen=True):
    """`ChatClientRequest`. The context never reaches the provider."""

    messages: Messages
    options: Options
    context: dict[str, str]

    def view(self) -> RequestView:
        return RequestView(self.messages, self.options.view(), self.context)

    def first_system(self) -> Message:
        return next((message for message in self.messages if message.role == "system"), system(""))

    def last_input(self) -> Message:
        return next((m for m in reversed(self.messages) if m.role in ("user", "tool")), user(""))

    def with_system(self, text: str) -> "Request":
        """Replace the first system message, or put one in front."""
        messages = self.messages
        for at, message in enumerate(messages):
            if message.role == "system":
                return replace(self, messages=(*messages[:at], system(text), *messages[at + 1 :]))
        return replace(self, messages=(system(text), *messages))

    def appending_to_user(self, text: str) -> "Request":
        """Extend the last user message. Without one, add one, unless the Prompt is empty."""
        messages = self.messages
        for at in reversed(range(len(messages))):
            if messages[at].role == "user":
                extended = user(f"{messages[at].text}{text}")
                return replace(self, messages=(*messages[:at], extended, *messages[at + 1 :]))
        return replace(self, messages=(*messages, user(text))) if messages else self

    def copied(self) -> "Request":
        """`Prompt.copy()` rebuilds each answer as a plain `AssistantMessage`, so reasoning is lost."""
        messages = tuple(replace(m, reasoning=None) if m.reasoning else m for m in self.messages)
        return Request(messages, replace(self.options), self.context)
