"""Structured output for the labs' one type, `record Person(String name, int age)`."""

import re
from typing import Any

from lifecycle.core.errors import JavaError, Unmodelled
from lifecycle.core.java import read_json, to_string, trim

FORMAT_INSTRUCTION = "[Reply with bare JSON that fits the schema of Person.]"

_THINKING = re.compile(
    r"(?:<(thinking|think|reasoning)>.*?</\1>|```thinking.*?```|<!--\s*thinking:.*?-->)\s*",
    re.DOTALL | re.IGNORECASE | re.ASCII,
)


def convert(text: str) -> dict[str, Any] | None:
    """`BeanOutputConverter`: strip thinking tags and a code fence, then bind leniently."""
    try:
        value = read_json(_unfenced(trim(_THINKING.sub("", trim(text)))))
        if value is None:
            return None
        if not isinstance(value, dict):
            raise _mismatch("Person")
        return {"name": _name(value.get("name")), "age": _age(value.get("age"))}
    except JavaError as error:
        raise JavaError("RuntimeException", f"{error.type}: {error}", error) from None


def is_valid(text: str | None) -> bool:
    """The validation advisor's test: the raw text, with no cleaning, against the strict schema."""
    try:
        value = read_json(text or "")
    except JavaError:
        return False
    if not isinstance(value, dict) or value.keys() != {"name", "age"}:
        return False
    age = value["age"]
    return isinstance(value["name"], str) and type(age) in (int, float) and age % 1 == 0


def _unfenced(text: str) -> str:
    if not (text.startswith("```") and text.endswith("```")):
        return text
    # The opening line goes whole, so a fence on one line leaves nothing.
    return trim(text.partition("\n")[2].removesuffix("```"))


def _name(value: Any) -> str | None:
    if isinstance(value, dict | list):
        raise _mismatch("String")
    if isinstance(value, float):
        raise Unmodelled("a decimal number where Jackson expects text")
    return None if value is None else to_string(value)


def _age(value: Any) -> int:
    if isinstance(value, str):
        value = trim(value)
        value = (
            None
            if value in ("", "null")
            else int(value)
            if re.fullmatch(r"[+-]?[0-9]{1,20}", value)
            else value
        )
    if value is None:
        return 0
    if type(value) not in (int, float) or not -(2**31) <= value < 2**31:
        raise _mismatch("int")
    return int(value)


def _mismatch(target: str) -> JavaError:
    return JavaError("MismatchedInputException", f"Cannot deserialize the value as {target}")
