"""`DefaultAiServices`: what the proxy does in place of the method body that nobody wrote.

service = AiService(Context(model=model, memory=lambda id: WindowMemory(store, id, 20)))
service.invoke(Method(system="Be brief."), ["Hello"])
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from lifecycle.aiservices.context import Context
from lifecycle.aiservices.formats import INSTRUCTIONS
from lifecycle.aiservices.guardrails import guard_input
from lifecycle.aiservices.memory import Memory, Transcript
from lifecycle.aiservices.method import Invocation, Method, illegal_configuration
from lifecycle.aiservices.parsers import parse
from lifecycle.aiservices.token_stream import TokenStream
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Messages, user


class AiService:
    """The steps are fixed. There is no chain to reorder, only parts to leave out."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def invoke(self, method: Method, arguments: Sequence[str], parent: Scope | None = None) -> Any:
        """Returns a value of the method's type, or a `TokenStream` that has sent nothing yet."""
        parent = parent or Scope()
        with parent.open("client", "ai_service", {"lifecycle.returns": method.returns}) as scope:
            memory, messages = self._prepare(method, arguments, scope)
            if method.returns == "stream":
                return TokenStream(self._context, messages, memory or Transcript(messages), parent)
            return self._call(method, messages, memory, scope)

    def _prepare(
        self, method: Method, arguments: Sequence[str], scope: Scope
    ) -> tuple[Memory | None, Messages]:
        """The half that calls and streams share."""
        context = self._context
        with scope.open("request-spec", "arguments") as span:
            call = Invocation(method, arguments)
            memory = context.memory(call.memory_id) if context.memory else None
            span.annotate({"lifecycle.variables": ", ".join(call.variables)})
        with scope.open("assembly", "templates"):
            system, question = call.system_message(), call.user_message()
        # Up to here a failure leaves nothing behind.
        question = guard_input(context.input_guardrails, question, scope)
        if method.returns not in ("string", "stream"):
            with scope.open("assembly", "format_instructions", {"lifecycle.changed": "prompt"}):
                # Added before the question is stored, so it is sent again with every later turn.
                question = user(f"{question.text}{INSTRUCTIONS[method.returns]}")
        if memory is None:
            return None, (system, question) if system else (question,)
        if system:
            memory.add(system, scope)
        history = memory.messages(scope)
        # Stored before the model is asked, and nothing undoes it. The request can exceed the window by one.
        memory.add(question, scope)
        return memory, (*history, question)

    def _call(self, method: Method, messages: Messages, memory: Memory | None, scope: Scope) -> Any:
        context = self._context
        ask = partial(context.model.chat, tools=context.tools.tools, parent=scope)
        answer, executions = context.tools.loop(ask(messages), memory or Transcript(messages), ask, scope)
        # After a round of ordinary tools, the message that asked for the last ones passes for the answer.
        if executions and all(execution.tool.immediate for execution in executions):
            with scope.open("response", "tool_result"):
                results = [execution.result for execution in executions if not execution.failed]
                if len(results) > 1 or method.returns != "string":
                    raise illegal_configuration("cannot resolve return type from tool executions")
                return results[0].results[0].text
        answer = context.guarded(answer, memory, ask, ask, scope)
        with scope.open("response", "parse"):
            # The answer is in memory by now, whether or not it parses.
            return (
                answer.text if method.returns in ("string", "stream") else parse(answer.text, method.returns)
            )
