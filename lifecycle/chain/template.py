"""The part of StringTemplate 4 that prompts use: `{name}`, escapes, and its ways with line ends."""

import re
from collections.abc import Mapping

from lifecycle.core.errors import Unmodelled, illegal_argument, illegal_state

# A missing variable with one of these names is taken for a function, and renders as nothing.
_FUNCTIONS = frozenset(("first", "last", "rest", "trunc", "strip", "trim", "length", "strlen", "reverse"))
_KEYWORDS = frozenset(("if", "else", "elseif", "endif", "super", "true", "false"))

_LINE = re.compile(r"([ \t]*)([^\n]*?)(\r?\n|\Z)")
_PIECE = re.compile(r"\{(?P<expression>[^{}]*)\}|(?P<text>(?:\\[\\{}]|[^{])+)|\{")
_NAME = re.compile(r"[ \t]*([A-Za-z0-9_/-]+)[ \t]*")
_NEVER_COMPILES = re.compile(
    r"""\{\s*"[^"\\]*"\s*:\s*(?:["\[]|[\w.-]+\s*[,}])  # a JSON object whose first value is no object
      | \{[\s\x80-\U0010ffff]*\}                       # nothing that the lexer reads, such as a Chinese name
      | \{[ \t]*[A-Za-z_]\w*[ \t]+[A-Za-z_][\w ]*\}    # several words
      | \{[\w\s\x80-\U0010ffff]*\Z                     # a brace that is never closed
    """,
    re.VERBOSE | re.ASCII,
)

_Line = tuple[str, list[tuple[bool, str]], bool]  # indent, pieces as (is a variable, text), has a line end


def render(template: str, params: Mapping[str, str]) -> str:
    lines = _parse(template)
    if any("." in name for name in params):
        raise illegal_argument("cannot have '.' in attribute names")
    used = {text for _, pieces, _ in lines for variable, text in pieces if variable}
    if missing := sorted(used - params.keys() - _FUNCTIONS):
        raise illegal_state(
            "Not all variables were replaced in the template. "
            f"Missing variable names are: [{', '.join(missing)}]."
        )
    return "".join(_render_line(line, params, lines[at - 1] if at else None) for at, line in enumerate(lines))


def _parse(template: str) -> list[_Line]:
    if re.search(r"\r(?!\n)", template):
        raise Unmodelled("a lone carriage return in a template")
    lines = []
    for line in _LINE.finditer(template):
        pieces = []
        for piece in _PIECE.finditer(template, *line.span(2)):
            if piece["text"] is not None:
                pieces.append((False, re.sub(r"\\([\\{}])", r"\1", piece["text"])))
            elif (name := _NAME.fullmatch(piece["expression"] or "")) and name[1] not in _KEYWORDS:
                pieces.append((True, name[1]))
            elif _NEVER_COMPILES.match(template, piece.start()):
                raise illegal_argument("The template string is not valid.")
            else:
                raise Unmodelled(f"the template expression at {template[piece.start() :][:30]!r}")
        lines.append((line[1], pieces, bool(line[3])))
    return lines


def _render_line(line: _Line, params: Mapping[str, str], previous: _Line | None) -> str:
    indent, pieces, ends = line
    if not pieces and not ends:
        return indent
    texts = [params.get(text, "").replace("\r", "") if variable else text for variable, text in pieces]
    if texts:
        # The indent belongs to the line's first piece, and is repeated on each line of its value.
        texts[0] = re.sub(r"^(?=.)", indent, texts[0], flags=re.MULTILINE)
    written = "".join(texts)
    # A line whose variables are all empty loses its line end. So does a blank line after a line of spaces.
    after_spaces = previous is not None and bool(previous[0]) and not previous[1]
    keeps_end = bool(written) if pieces else bool(indent) or not after_spaces
    return written + "\n" * (ends and keeps_end)
