"""A small document model. Markdown and the page render the same blocks, so each chapter is written once."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import assert_never

from msgspec import Struct

from lifecycle.views.output import MARK, visible


class Link(Struct, frozen=True, tag=True):
    """To a place on the page. Markdown shows only its text."""

    text: str
    to: str


class Code(Struct, frozen=True, tag=True):
    text: str


Inline = str | Link | Code


class Heading(Struct, frozen=True, tag=True):
    level: int
    text: str


class Paragraph(Struct, frozen=True, tag=True):
    parts: Sequence[Inline]


class Picture(Struct, frozen=True, tag=True):
    text: str
    file: str


class Table(Struct, frozen=True, tag=True):
    """The first row is the head. With a `summary`, the table is folded under it."""

    rows: Sequence[Sequence[Inline]]
    summary: str = ""


Block = Heading | Paragraph | Picture | Table

_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#]|^[-+](?= )|(?<=\d)[.)](?= )|(?<=\w):(?=//)")


def to_markdown(blocks: Iterable[Block], see_also: Sequence[str]) -> str:
    first, *rest = map(_block, blocks)
    others = " · ".join(f"[{name}]({name})" for name in see_also)
    return "\n\n".join([f"<!-- {MARK} report. Do not edit. -->", first, others, *rest]) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {_inline(block.text)}"
        case Paragraph():
            return "".join(map(_inline, block.parts))
        case Picture():
            return f"![{_inline(block.text)}]({block.file})"
        case Table():
            head, *body = (f"| {' | '.join(map(_inline, row))} |" for row in block.rows)
            table = "\n".join([head, "|---" * len(block.rows[0]) + "|", *body])
            folded = (
                f"<details><summary>{html.escape(visible(block.summary))}</summary>\n\n{table}\n\n</details>"
            )
            return folded if block.summary else table
    assert_never(block)


def _inline(part: Inline) -> str:
    text = visible(part if isinstance(part, str) else part.text)
    if isinstance(part, Code) and text and not re.search(r"[`|]", text):
        return f"`{text}`"
    return _SPECIAL.sub(r"\\\g<0>", text)
