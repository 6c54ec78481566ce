"""Diagnoses trace files of any size. A trace's spans may lie anywhere, so they are sorted on disk."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from lifecycle.analysis.traces.diagnose import Diagnoser
from lifecycle.analysis.traces.files import Damage, exports, refuse
from lifecycle.analysis.traces.formats import Traces
from lifecycle.analysis.traces.requests import Request
from lifecycle.analysis.traces.spans import Span
from lifecycle.core.errors import InputError
from lifecycle.core.paths import Paths, several

_ENCODE = msgspec.json.Encoder().encode
_DECODE = msgspec.json.Decoder(list[Span]).decode
_TABLES = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    CREATE TABLE parts (trace TEXT, start INTEGER, spans BLOB);
    CREATE TABLE tools (end INTEGER, spans BLOB);
    CREATE INDEX tools_by_end ON tools (end);
"""
_TRACES = (
    "SELECT trace, '[' || group_concat(spans) || ']' FROM parts GROUP BY trace ORDER BY min(start), trace"
)
_TOOLS = "SELECT spans FROM tools WHERE end BETWEEN ? AND ? ORDER BY end DESC LIMIT 20"


def diagnose(paths: Paths, on_damage: Callable[[Damage], None] = refuse) -> Iterator[Request]:
    """Each chat request in these files, oldest trace first. With `on_damage`, reading goes on past damage."""
    try:
        # An unnamed database stays in memory while it is small, and is deleted however the process ends.
        with closing(sqlite3.connect("")) as store:
            store.executescript(_TABLES)
            loaded = [_load(store, Path(path), on_damage) for path in several(paths)]
            if loaded and not any(loaded):
                raise InputError("No trace could be read.")

            def loose(start: int, end: int) -> list[Span]:
                return [_DECODE(row)[0] for (row,) in store.execute(_TOOLS, (start, end))]

            diagnoser = Diagnoser(loose)
            for trace_id, spans in store.execute(_TRACES):
                yield from diagnoser.trace(trace_id, _DECODE(spans))
    except sqlite3.OperationalError as error:
        raise InputError(f"the spans cannot be sorted in the temporary folder: {error}.") from None


def _load(store: sqlite3.Connection, path: Path, on_damage: Callable[[Damage], None]) -> bool:
    """False if there was nothing but damage."""
    intact = damaged = False

    def report(damage: Damage) -> None:
        nonlocal damaged
        damaged = True
        on_damage(damage)

    def rows(found: Iterable[Traces]) -> Iterator[tuple[str, int, bytes]]:
        nonlocal intact
        for traces in found:
            intact = True
            for trace_id, spans in traces.items():
                start = spans[0].start
                for span in spans:
                    if span.start < start:
                        start = span.start
                    if span.role == "tool" and not span.parent:
                        store.execute("INSERT INTO tools VALUES (?, ?)", (span.end, _ENCODE([span])))
                yield trace_id.lower(), start, _ENCODE(spans)[1:-1]

    try:
        with path.open("rb", buffering=0) as file:
            store.executemany("INSERT INTO parts VALUES (?, ?, ?)", rows(exports(file, str(path), report)))
    except OSError as error:
        hint = f" Name its files, as in {path / '*'}" if path.is_dir() else ""
        raise InputError(f"{path}: cannot be read: {error.strerror}.{hint}") from None
    return intact or not damaged
