"""An interface method, and how its annotations and arguments become messages."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from lifecycle.aiservices.formats import Format
from lifecycle.core.errors import JavaError, illegal_argument
from lifecycle.core.java import trim
from lifecycle.core.messages import Message, system, user

DEFAULT_MEMORY_ID = "default"

# Java's `.` stops at five line ends, and its `\s` is ASCII.
_PLACEHOLDER = re.compile(r"\{\{\s*([^\n\r\x85\u2028\u2029]+?)\s*\}\}", re.ASCII)
_CLOCK = {
    "current_date": "%Y-%m-%d",
    "current_time": "%H:%M:%S.%f",
    "current_date_time": "%Y-%m-%dT%H:%M:%S.%f",
}


class Parameter(Struct, frozen=True):
    annotation: Literal["V", "MemoryId", "UserMessage"] | None = None
    name: str | None = None  # given by @V


class Method(Struct, frozen=True, kw_only=True):
    """All that the proxy has in place of a method body. `system` and `user` are its annotations."""

    parameters: tuple[Parameter, ...] = (Parameter(),)
    system: str | None = None
    user: str | None = None
    returns: Literal["string", "stream"] | Format = "string"


class Invocation:
    """One call of a method."""

    def __init__(self, method: Method, arguments: Sequence[str]) -> None:
        self._method = method
        pairs = list(zip(method.parameters, arguments, strict=True))
        self._annotated = {parameter.annotation: value for parameter, value in pairs}
        self._sole = self._annotated.get(None) if len(pairs) == 1 else None
        # Every argument is a variable. Without `javac -parameters`, reflection calls them arg0, arg1...
        self.variables = {parameter.name or f"arg{at}": value for at, (parameter, value) in enumerate(pairs)}
        self.memory_id = self._annotated.get("MemoryId", DEFAULT_MEMORY_ID)

    def system_message(self) -> Message | None:
        template = self._method.system
        return None if template is None else system(self._render(_declared(template, "System")))

    def user_message(self) -> Message:
        if self._method.user is not None:
            return user(self._render(_declared(self._method.user, "User")))
        # The argument is itself the template, so double braces in what a user typed are placeholders.
        template = self._annotated.get("UserMessage", self._sole)
        if not template:
            raise illegal_configuration("The method does not have a user message defined.")
        return user(self._render(template))

    def _render(self, template: str) -> str:
        variables = self.variables
        if "{{it}}" in template and "it" not in variables:
            if self._sole is None:
                raise illegal_configuration('cannot find the value of the template variable "{{it}}"')
            variables = variables | {"it": self._sole}
        return render(template, variables)


def render(template: str, variables: dict[str, str]) -> str:
    """`PromptTemplate`. One pass, so braces in a value stay as they are. There is no way to escape them."""

    def value_of(placeholder: re.Match[str]) -> str:
        name = trim(placeholder[1])
        if name in _CLOCK:
            return datetime.now().strftime(_CLOCK[name])
        if name not in variables:
            raise illegal_argument(f"Value for the variable '{name}' is missing")
        return variables[name]

    # Nothing after the last closing pair can match, and searching there would take quadratic time.
    head, closing, tail = _not_blank(template, "template").rpartition("}}")
    return _not_blank(_PLACEHOLDER.sub(value_of, head + closing) + tail, "text")


def illegal_configuration(message: str) -> JavaError:
    return JavaError("IllegalConfigurationException", message)


def _declared(template: str, role: str) -> str:
    if not trim(template):
        raise illegal_configuration(f"@{role}Message's template cannot be empty")
    return template


def _not_blank(text: str, name: str) -> str:
    if not trim(text):
        raise illegal_argument(f"{name} cannot be null or blank")
    return text
