"""The two memory advisors: one read, and a write on each side of the model."""

from msgspec.structs import replace

from lifecycle.chain.advisor_chain import HIGHEST
from lifecycle.chain.advisors.aggregating import AggregatingAdvisor
from lifecycle.chain.memory.window import WindowMemory
from lifecycle.chain.request import CONVERSATION_ID, Request
from lifecycle.chain.response import Response
from lifecycle.chain.template import render
from lifecycle.core.hook import Scope
from lifecycle.core.java import to_string
from lifecycle.core.messages import Messages

DEFAULT_CONVERSATION = "default"
MEMORY_HEAD, MEMORY_TAIL = "[The conversation so far:]", "[End of the conversation so far.]"


def conversation_of(context: dict[str, str]) -> str:
    return context.get(CONVERSATION_ID, DEFAULT_CONVERSATION)


def with_history(request: Request, history: Messages) -> Request:
    """History goes in front. Only the first system message is then moved ahead of it."""
    messages = [*history, *request.messages]
    first = next((at for at, message in enumerate(messages) if message.role == "system"), 0)
    if first:
        messages.insert(0, messages.pop(first))
    return replace(request, messages=tuple(messages))


class MessageMemoryAdvisor(AggregatingAdvisor):
    name = "MessageChatMemoryAdvisor"
    order = HIGHEST + 1000

    def __init__(self, memory: WindowMemory) -> None:
        self._memory = memory

    def before(self, request: Request, scope: Scope) -> Request:
        conversation = conversation_of(request.context)
        request = self._recall(request, self._memory.get(conversation, scope))
        # Saved before the model answers, and nothing undoes it: any failure further in leaves half a turn.
        self._memory.add(conversation, (request.last_input(),), scope)
        return request

    def after(self, response: Response, scope: Scope) -> Response:
        # The id comes from the response's context, so an inner advisor that drops it misfiles the answer.
        answers = tuple(generation.message for generation in response.generations)
        self._memory.add(conversation_of(response.context), answers, scope)
        return response

    def _recall(self, request: Request, history: Messages) -> Request:
        return with_history(request, history)


class PromptMemoryAdvisor(MessageMemoryAdvisor):
    """Puts the history into the system text, unescaped, in place of adding messages."""

    name = "PromptChatMemoryAdvisor"
    _TEMPLATE = f"{{instructions}}\n\n{MEMORY_HEAD}\n{{memory}}\n{MEMORY_TAIL}\n\n"

    def after(self, response: Response, scope: Scope) -> Response:
        return super().after(response, scope) if response.generations else response

    def _recall(self, request: Request, history: Messages) -> Request:
        lines = [f"{m.role.upper()}:{to_string(m.text)}" for m in history if m.role in ("user", "assistant")]
        params = {"instructions": request.first_system().text or "", "memory": "\n".join(lines)}
        return request.with_system(render(self._TEMPLATE, params))
