"""Cuts a file or a request body into exports, and reports the damaged ones."""

import codecs
import gzip
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO

from msgspec import Struct

from lifecycle.analysis.traces.formats import Damaged, Traces, read_json, read_protobuf
from lifecycle.core.errors import InputError

MAX_EXPORT = 512 * 2**20  # one line, document or protobuf message is held whole; a file of lines is not

_BUFFER = 2**20
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
# Indented documents, one after another: within one, a comma would stand here.
_BETWEEN_DOCUMENTS = re.compile(rb"(?<=\n[]}])(?=\s*[\[{])")


class Damage(Struct, frozen=True):
    """A part of a file that could not be read. Without a line, it is the rest of the file."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}{'' if self.line is None else f':{self.line}'}: {self.cause}."


def refuse(damage: Damage) -> None:
    raise InputError(str(damage))


def exports(
    stream: IO[bytes], name: str, report: Callable[[Damage], None], limit: int = MAX_EXPORT
) -> Iterator[Traces]:
    """The spans of each export that can be read. The content decides the format, never the file's name."""
    try:
        reader = io.BufferedReader(stream, _BUFFER)  # type: ignore[type-var]
        if reader.peek(2).startswith(b"\x1f\x8b"):
            reader = gzip.GzipFile(fileobj=reader)  # type: ignore[assignment]
        head = reader.peek(512)[:512]
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Damaged("the file is UTF-16. Save it as UTF-8")
        if head.startswith((b"\n", b"\0")) and _CONTROL.search(head) and b'{"resourceSpans"' not in head:
            for message in _messages(reader, limit):
                found: Traces = defaultdict(list)
                read_protobuf(message, found)
                yield found
            return
        for number, text in _texts(reader, limit):
            found = defaultdict(list)
            try:
                read_json(text, found)
            except Damaged as error:
                report(Damage(name, number + text.count(b"\n", 0, error.offset or 0), str(error)))
            else:
                yield found
    except Damaged as error:
        report(Damage(name, None, str(error)))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        report(Damage(name, None, "the gzip data is cut short or damaged"))


def _messages(reader: IO[bytes], limit: int) -> Iterator[bytes]:
    """One request body, or the collector's file of messages with a length before each."""
    size = reader.read(4)
    if size.startswith(b"\n"):
        yield _within(size + reader.read(limit), limit)
        return
    while length := int.from_bytes(size):
        yield _within(reader.read(min(length, limit + 1)), limit)
        size = reader.read(4)
    if size:
        raise Damaged("not OTLP protobuf")


def _texts(reader: IO[bytes], limit: int) -> Iterator[tuple[int, bytes]]:
    """Each JSON text, and the line that it starts on."""
    lines = enumerate(_lines(reader, limit), 1)
    head = []
    # A file of lines may start with damaged ones. No line of an indented document is an export by itself.
    for number, line in islice(lines, 1000):
        head.append((number, line))
        if line.startswith((b"{", b"[")) and line.rstrip().endswith((b"}", b"]")) and _is_export(line):
            break
    else:
        if re.match(rb"\s*[\[{][^\n]{0,100}\n", text := b"".join(line for _, line in head)):
            number = 1
            for document in _BETWEEN_DOCUMENTS.split(_within(text + reader.read(limit), limit)):
                yield number, document
                number += document.count(b"\n")
            return
        if len(head) > 3 and b'{"' not in text:
            raise Damaged("not OTLP, Zipkin v2 or Jaeger traces")
    for number, line in chain(head, lines):
        if not line.isspace():
            yield number, line


def _lines(reader: IO[bytes], limit: int) -> Iterator[bytes]:
    # Files that were joined have a byte-order mark at the start of each part.
    while line := reader.readline(limit + 1):
        yield _within(line, limit).removeprefix(codecs.BOM_UTF8) or b"\n"


def _is_export(line: bytes) -> bool:
    if len(line) > _BUFFER:
        return True  # too long to be a part of an indented document, and to be read twice
    try:
        read_json(line, defaultdict(list))
    except Damaged:
        return False
    return True


def _within(data: bytes, limit: int) -> bytes:
    if len(data) > limit:
        raise Damaged(f"one export may hold at most {limit // 2**20} MiB. Write one to a line, in batches")
    return data
