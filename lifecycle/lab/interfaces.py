"""A LangChain4j lab in the form that engines follow: the interface method that each turn calls."""

from typing import TypeVar

from lifecycle.aiservices.method import Method, Parameter
from lifecycle.lab import schema
from lifecycle.lab.schema import Lab, Turn

A = TypeVar("A", bound=schema.AdvisorBase)


def of_kind(lab: Lab, kind: type[A]) -> list[A]:
    return [advisor for advisor in lab.client.advisors if isinstance(advisor, kind)]


def model_options(lab: Lab) -> schema.OptionValues:
    return lab.model.options or schema.OptionValues(model="deepseek-chat", temperature=0.7)


def call_of(lab: Lab, turn: Turn) -> tuple[Method, list[str]]:
    """The method and its arguments: the memory id, then the user's text, then the @V values."""
    client = lab.client
    text = (client.user if turn.user is None else turn.user) or ""
    user_params = client.user_params | turn.user_params
    variables = client.system_params | turn.system_params | user_params
    given = []
    if turn.conversation is not None and of_kind(lab, schema.Memory):
        given.append((Parameter("MemoryId"), turn.conversation))
    if not user_params:
        given.append((Parameter("UserMessage" if given or variables else None), text))
    given += [(Parameter("V", name), value) for name, value in variables.items()]
    method = Method(
        parameters=tuple(parameter for parameter, _ in given),
        system=client.system if turn.system is None else turn.system,
        user=text if user_params else None,
        returns="stream" if turn.mode == "stream" else turn.returns,
    )
    return method, [value for _, value in given]


def service_plan(lab: Lab) -> dict[str, object]:
    """What the Java harness needs beside the lab, so that it repeats none of the rules above."""
    calls = (call_of(lab, turn) for turn in lab.turns)
    return {
        "options": model_options(lab),
        "calls": [{"method": method, "arguments": arguments} for method, arguments in calls],
    }
