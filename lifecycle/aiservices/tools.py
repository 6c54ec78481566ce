"""`ToolService`: running one tool call, and the loop of a blocking method."""

import re
from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct

from lifecycle.aiservices.memory import Memory
from lifecycle.aiservices.parsers import to_int
from lifecycle.core.errors import JavaError, illegal_argument, null_pointer
from lifecycle.core.events import ToolRan
from lifecycle.core.hook import Scope
from lifecycle.core.java import read_json, to_string, trim
from lifecycle.core.messages import Message, Messages, ToolCall, ToolResult, tool_results


class Tool(Struct, frozen=True):
    """A @Tool method with one argument, `input`. `immediate` is `ReturnBehavior.IMMEDIATE`."""

    name: str
    method: Callable[[str | None], str]
    input: Literal["string", "int"] = "string"
    immediate: bool = False


class Execution(Struct, frozen=True):
    tool: Tool
    result: Message
    failed: bool


class ToolService:
    def __init__(self, tools: Sequence[Tool] = (), max_round_trips: int = 100) -> None:
        self.tools, self.max_round_trips = tuple(tools), max_round_trips

    def loop(
        self, answer: Message, memory: Memory, ask: Callable[[Messages], Message], scope: Scope
    ) -> tuple[Message, list[Execution]]:
        """Stores every answer, plain ones too. Returns the last, and all executions if tools ended it."""
        executions: list[Execution] = []
        for _ in range(self.max_round_trips):
            # Stored before its tools run, and their results once all have: an abort leaves it unanswered.
            memory.add(answer, scope)
            if not answer.calls:
                return answer, []
            batch = [self.execute(call, scope) for call in answer.calls]
            executions += batch
            for execution in batch:
                memory.add(execution.result, scope)
            if ends_the_loop(batch):
                return answer, executions
            # Read again for each round, so the window can evict the question in the middle of a call.
            answer = ask(memory.messages(scope))
        # The reply after the last round is thrown away unread, even if it is the final answer.
        raise self.exceeded()

    def execute(self, call: ToolCall, parent: Scope) -> Execution:
        """An unknown name or a bad argument aborts the call. What the tool throws is told to the model."""
        attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": call.name or ""}
        with parent.open("tool", f"execute_tool {call.name}", attributes) as scope:
            tool = next((tool for tool in self.tools if tool.name == call.name), None)
            if tool is None:
                raise JavaError("RuntimeException", f"The model asked for '{call.name}': no such tool exists")
            run = ToolRan(name=f"tool.{tool.name}", input=_argument(tool, call.arguments or ""))
            try:
                scope.report(run)
                text = tool.method(run.input)
            except JavaError as error:
                run.failed, text = True, str(error)
            return Execution(tool, tool_results(ToolResult(call.id, tool.name, text)), run.failed)

    def exceeded(self) -> JavaError:
        return JavaError("RuntimeException", f"exceeded {self.max_round_trips} tool calling round trips")


def ends_the_loop(batch: Sequence[Execution]) -> bool:
    return all(execution.tool.immediate and not execution.failed for execution in batch)


def _argument(tool: Tool, arguments: str) -> str | None:
    value = _as_map(arguments).get("input") if trim(arguments) else None
    if tool.input == "string":
        return None if value is None else to_string(value)
    if value is None:
        raise illegal_argument(f'Required parameter "input" of tool "{tool.name}" is missing')
    try:
        return str(to_int(to_string(value)))
    except ValueError as error:
        raise illegal_argument(f'Argument "input" {error}: <{to_string(value)}>') from None


def _as_map(arguments: str) -> dict[str, Any]:
    """`argumentsAsMap`. Its second try forgives outer quotes, escaped quotes and trailing commas."""
    unquoted = re.sub(r'^"|"$', "", arguments).replace('\\"', '"')
    for text in (arguments, re.sub(r",(\s*[}\]])", r"\1", unquoted, flags=re.ASCII)):
        try:
            values = read_json(text)
        except JavaError as error:
            cause = error
            continue
        if values is None:
            raise null_pointer('"argumentsMap"')
        if isinstance(values, dict):
            return values
        cause = JavaError("MismatchedInputException", "Cannot deserialize the arguments as a Map")
    raise JavaError("RuntimeException", f"{cause.type}: {cause}", cause)
