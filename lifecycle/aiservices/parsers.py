"""`ServiceOutputParser`: from the answer's text to the method's return type. Nothing here retries."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from lifecycle.aiservices.formats import SENTIMENTS, Format
from lifecycle.core.errors import JavaError
from lifecycle.core.java import bind_person, read_json, to_string, trim

_BIG_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,9})?")


def parse(text: str | None, returns: Format) -> Any:
    """The finish reason is not consulted, so an answer that was cut off is parsed like any other."""
    if text is not None:
        with suppress(ValueError):
            return _PARSERS[returns](text)
    raise JavaError("OutputParsingException", f'Failed to parse "{text}" into {returns}')


def to_int(text: str) -> int:
    """Any spelling of a whole number that fits an `int`, such as 42.0 or 4.2e1."""
    if not _BIG_DECIMAL.fullmatch(text := trim(text)):
        raise ValueError("is not convertable to int")
    if not -(2**31) <= (number := Decimal(text)) < 2**31:
        raise ValueError("is out of range for int")
    if number != int(number):
        raise ValueError("has non-integer value for int")
    return int(number)


def _boolean(text: str) -> bool:
    return bool(("FALSE", "TRUE").index(trim(text).upper()))


def _enum(text: str) -> str:
    text = trim(text)
    if text.startswith("[") and text.endswith("]"):
        text = trim(text[1:-1])
    return SENTIMENTS[SENTIMENTS.index(text.upper())]


def _field(text: str, name: str) -> Any:
    try:
        value = read_json(text).get(name)
    except JavaError as error:
        # Nothing catches Jackson here, so broken JSON is no OutputParsingException.
        raise JavaError("RuntimeException", f"{error.type}: {error}", error) from None
    if value is None:
        raise ValueError(name)
    return value


def _scalar(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: read(to_string(_field(text, "value")) if trim(text).startswith("{") else text)


def _list(text: str) -> list[str]:
    bare, values = trim(text), None
    if bare.startswith("{"):
        if not isinstance(values := _field(text, "values"), list):
            raise ValueError("values")
    elif bare.startswith("[") and bare.endswith("]"):
        with suppress(JavaError):
            values = read_json(bare)
    if values is None:
        # A preamble, numbering and code fences all become items.
        return [item for line in text.split("\n") if (item := trim(line))]
    return [value if isinstance(value, str) else _written(value) for value in values]


def _written(value: Any) -> str:
    """JSON as Jackson writes it, with Java's spelling of a double."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{_written(key)}:{_written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_written, value)) + "]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else to_string(value)


def _person(text: str) -> dict[str, Any] | None:
    for candidate in (text, *_blocks(text)):
        with suppress(JavaError):
            value = read_json(candidate)
            # Unknown fields fail on purpose, to catch what a model makes up.
            if not isinstance(value, dict) or value.keys() <= {"name", "age"}:
                return bind_person(value)
    raise ValueError("no JSON fits")


def _blocks(text: str) -> Iterator[str]:
    """`JsonParsingUtils`: balanced blocks from the end backwards, until one has no clear start."""
    start = len(text)
    while (end := max(text.rfind("}", 0, start + 1), text.rfind("]", 0, start + 1))) >= 0:
        closing, opening = ("}", "{") if text[end] == "}" else ("]", "[")
        depth, quoted = 0, False
        for start in range(end, -1, -1):
            if text[start] == '"':
                quoted ^= not _escaped(text, start)
            elif not quoted:
                depth += (text[start] == closing) - (text[start] == opening)
                if depth == 0:
                    break
        if depth or text[start - 1 : start] == opening:
            return
        yield text[start : end + 1]


def _escaped(text: str, at: int) -> bool:
    first = at
    while first and text[first - 1] == "\\":
        first -= 1
    return (at - first) % 2 == 1


_PARSERS: dict[Format, Callable[[str], Any]] = {
    "boolean": _scalar(_boolean),
    "int": _scalar(to_int),
    "enum": _scalar(_enum),
    "list": _list,
    "person": _person,
}
