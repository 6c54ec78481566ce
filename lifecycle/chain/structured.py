"""Structured output for the labs' one type, `record Person(String name, int age)`."""

import re
from typing import Any

from lifecycle.core.errors import JavaError
from lifecycle.core.java import bind_person, read_json, trim

FORMAT_INSTRUCTION = "[Reply with bare JSON that fits the schema of Person.]"

_THINKING = re.compile(
    r"(?:<(thinking|think|reasoning)>.*?</\1>|```thinking.*?```|<!--\s*thinking:.*?-->)\s*",
    re.DOTALL | re.IGNORECASE | re.ASCII,
)


def convert(text: str) -> dict[str, Any] | None:
    """`BeanOutputConverter`: strip thinking tags and a code fence, then bind leniently."""
    try:
        return bind_person(read_json(_unfenced(trim(_THINKING.sub("", trim(text))))))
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
    return isinstance(value["name"], str) and (type(age) is int or isinstance(age, float)) and age % 1 == 0


def _unfenced(text: str) -> str:
    if not (text.startswith("```") and text.endswith("```")):
        return text
    # The opening line goes whole, so a fence on one line leaves nothing.
    return trim(text.partition("\n")[2].removesuffix("```"))
