"""`AiServiceContext`: the parts that a service is built from."""

from collections.abc import Callable, Sequence

from msgspec import Struct, field

from lifecycle.aiservices.guardrails import Guardrail, guard_output
from lifecycle.aiservices.memory import Memory, Transcript
from lifecycle.aiservices.model import OpenAiModel
from lifecycle.aiservices.tools import ToolService
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Message, Messages

Ask = Callable[[Messages], Message]


class Context(Struct, frozen=True, kw_only=True):
    model: OpenAiModel
    memory: Callable[[str], Memory] | None = None  # the ChatMemoryProvider
    tools: ToolService = field(default_factory=ToolService)
    input_guardrails: Sequence[Guardrail] = ()
    output_guardrails: Sequence[Guardrail] = ()
    max_retries: int = 2

    def guarded(self, answer: Message, memory: Memory | None, ask: Ask, follow: Ask, scope: Scope) -> Message:
        """Runs the output guardrails. `ask` sends a retry, and `follow` the tool rounds that come of it."""

        def retry(messages: Messages) -> Message:
            # `ToolAwareRepromptExecutor`: these tools run again, and none of it reaches memory.
            again = ask(messages)
            return self.tools.loop(again, Transcript(messages), follow, scope)[0] if again.calls else again

        if not self.output_guardrails:
            return answer
        return guard_output(self.output_guardrails, self.max_retries, answer, memory, retry, scope)
