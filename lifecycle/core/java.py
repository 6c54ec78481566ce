"""Where the JDK and Jackson read text differently from Python."""

import json
import re
from typing import Any, NoReturn

from lifecycle.core.errors import JavaError

# Character.isWhitespace leaves out the no-break spaces and U+0085, which str.strip() removes.
_NOT_BLANK = re.compile(r"\S|[\x85\xa0\u2007\u202f]")
_JSON_SPACE = " \t\r\n"


def has_text(text: str | None) -> bool:
    """Spring's `StringUtils.hasText`."""
    return text is not None and _NOT_BLANK.search(text) is not None


def trim(text: str) -> str:
    """`String.trim`, which removes control characters and the space alone."""
    return text.strip("".join(map(chr, range(33))))


def _refuse(token: str) -> NoReturn:
    raise ValueError(f"non-standard token {token}")


_DECODER = json.JSONDecoder(parse_constant=_refuse)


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
    return value if isinstance(value, str) else json.dumps(value)
