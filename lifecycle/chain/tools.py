"""`DefaultToolCallingManager` and method tools: one round of tool calls."""

import re
from collections.abc import Callable
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.chain.advisor_chain import FRAMEWORK, split_camel_case
from lifecycle.chain.request import Request
from lifecycle.chain.response import Generation, Response
from lifecycle.core.errors import JavaError, illegal_state, null_pointer
from lifecycle.core.events import ToolRan
from lifecycle.core.hook import Scope
from lifecycle.core.java import has_text, read_json, to_json, to_string
from lifecycle.core.messages import Messages, ToolCall, ToolResult, assistant, tool_results

BAD_NUMBER = "[The argument is no int.]"
_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,9})?")


class CheckedError(JavaError):
    """A checked exception. Unlike an unchecked one, it is not handed to the model."""


class Tool(Struct, frozen=True):
    """A method with one argument, `input`: a String, or an int that it is handed as text."""

    name: str
    method: Callable[[str | None], str]
    return_direct: bool = False
    takes_int: bool = False

    @property
    def schema(self) -> dict[str, object]:
        kind = "integer" if self.takes_int else "string"
        return {"type": "object", "properties": {"input": {"type": kind}}, "required": ["input"]}


class ToolRound(Struct, frozen=True):
    history: Messages  # the request's messages, the tool calls, and one message with all the results
    direct: Response | None  # the answer, if every tool returns directly


def run_tools(request: Request, response: Response, scope: Scope) -> ToolRound:
    """Run the calls one by one. A bad call aborts the request after the earlier ones have run."""
    asking = next(generation.message for generation in response.generations if generation.message.calls)
    results, direct = [], True
    for call in asking.calls:
        tool = _find(call, request.options.tools)
        direct = direct and tool.return_direct
        results.append(ToolResult(call.id, tool.name, _run(tool, call, request.options.tool_context, scope)))
    answers = tuple(Generation(assistant(result.text), "returnDirect") for result in results)
    history = (*request.messages, asking, tool_results(*results))
    return ToolRound(history, replace(response, generations=answers) if direct else None)


def _find(call: ToolCall, tools: tuple[Tool, ...]) -> Tool:
    if call.name is None and tools:
        raise null_pointer("the tool name")
    if not has_text(call.name):
        raise JavaError("IllegalArgumentException", "toolName cannot be null or empty")
    for tool in tools:
        if tool.name == call.name:
            return tool
    raise illegal_state(f"No ToolCallback found for tool name: {call.name}")


def _run(tool: Tool, call: ToolCall, context: dict[str, str], scope: Scope) -> str:
    attributes = {**FRAMEWORK, "spring.ai.kind": "tool_call", "spring.ai.tool.definition.name": tool.name}
    with scope.open("tool", f"tool_call {split_camel_case(tool.name, '-')}", attributes) as span:
        argument = _argument(call.arguments)
        if tool.takes_int and (argument := _whole_number(argument)) is None:
            return BAD_NUMBER
        run = ToolRan(name=f"tool.{tool.name}", input=argument, context=context)
        try:
            span.report(run)
            return to_json(tool.method(argument))
        except JavaError as error:
            run.failed = True
            if isinstance(error, CheckedError):
                raise JavaError("ToolExecutionException", str(error), error) from None
            # The message becomes the tool's result, and the span shows no error.
            return str(error)


def _whole_number(argument: str | None) -> str | None:
    """`BigDecimal.intValueExact`. Its failure goes to the model, but a missing int aborts the request."""
    if argument is None:
        raise JavaError("IllegalArgumentException", "null cannot be passed as an int")
    if not _DECIMAL.fullmatch(argument):
        return None
    number = Decimal(argument)
    return str(int(number)) if -(2**31) <= number < 2**31 and number == int(number) else None


def _argument(arguments: str | None) -> str | None:
    try:
        values = read_json(arguments) if arguments and has_text(arguments) else {}
        if values is not None and not isinstance(values, dict):
            raise JavaError("MismatchedInputException", "Cannot deserialize the arguments as a Map")
    except JavaError as error:
        raise JavaError("ToolExecutionException", str(error), error) from None
    if values is None:
        raise null_pointer("the argument map")
    return None if values.get("input") is None else to_string(values["input"])
