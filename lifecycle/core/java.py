"""Where the JDK and Jackson read text differently from Python."""

import json
import math
import re
from decimal import Decimal
from typing import Any, NoReturn

from lifecycle.core.errors import JavaError

# Character.isWhitespace leaves out the no-break spaces and U+0085, which str.strip() removes.
_NOT_BLANK = re.compile(r"\S|[\x85\xa0\u2007\u202f]")
_TRIMMED = "".join(map(chr, range(33)))
_JSON_SPACE = " \t\r\n"


def has_text(text: str | None) -> bool:
    """Spring's `StringUtils.hasText`."""
    return text is not None and _NOT_BLANK.search(text) is not None


def trim(text: str) -> str:
    """`String.trim`, which removes control characters and the space alone."""
    return text.strip(_TRIMMED)


def _refuse(token: str) -> NoReturn:
    raise ValueError(f"non-standard token {token}")


class _Double(float):
    """Keeps its spelling, which is what Jackson binds to a String."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def __str__(self) -> str:
        """`Double.toString`."""
        if not self or 1e-3 <= abs(self) < 1e7:
            return repr(self)
        if not math.isfinite(self):
            return json.dumps(self)
        mantissa, exponent = f"{Decimal(repr(self)).normalize():E}".split("E")
        return f"{mantissa}{'' if '.' in mantissa else '.0'}E{int(exponent)}"


_DECODER = json.JSONDecoder(parse_constant=_refuse, parse_float=_Double)
_INTEGER = re.compile(r"[+-]?\d{1,20}")


def read_json(text: str) -> Any:
    """Read the first JSON value. Like Jackson, ignore what follows it: `12 apples` is the number 12."""
    text = text.lstrip(_JSON_SPACE)
    try:
        value, end = _DECODER.raw_decode(text)
    except (ValueError, RecursionError) as error:
        raise JavaError("JsonParseException", str(error)) from None
    following = text[end : end + 1]
    if value is None or isinstance(value, bool):
        joined = following.isalnum() or following == "_"
    else:
        joined = isinstance(value, int | float) and following not in _JSON_SPACE
    if joined:
        raise JavaError("JsonParseException", f"unexpected character {following!r}")
    return value


def to_json(text: str) -> str:
    """Spring AI's `JsonParser.toJson`: quote the text, unless it is blank or already reads as JSON."""
    try:
        if text.strip(_JSON_SPACE):
            read_json(text)
    except JavaError:
        quoted = json.dumps(text, ensure_ascii=False)
        return re.sub(r"\\(?:u(00..)|.)", lambda m: f"\\u{m[1].upper()}" if m[1] else m[0], quoted)
    return text


def to_string(value: Any) -> str:
    """`toString()` of a value that Jackson read into maps and lists."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}={to_string(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(to_string, value)) + "]"
    return str(value) if isinstance(value, str | _Double) else json.dumps(value)


def bind_person(value: Any) -> dict[str, Any] | None:
    """Jackson's lenient binding to `record Person(String name, int age)`."""
    if value is None:
        return None
    if not isinstance(value, dict):
        raise _mismatch("Person")
    return {"name": _name(value.get("name")), "age": _age(value.get("age"))}


def _name(value: Any) -> str | None:
    if isinstance(value, dict | list):
        raise _mismatch("String")
    if isinstance(value, _Double):
        return value.spelling
    return None if value is None else to_string(value)


def _age(value: Any) -> int:
    if isinstance(value, str):
        value = trim(value)
        value = None if value in ("", "null") else int(value) if _INTEGER.fullmatch(value) else value
    if value is None:
        return 0
    if type(value) not in (int, _Double) or not -(2**31) <= value <= 2**31 - 1:
        raise _mismatch("int")
    return int(value)


def _mismatch(target: str) -> JavaError:
    return JavaError("MismatchedInputException", f"Cannot deserialize the value as {target}")
