"""What the real jars gave for each lab, keyed by the lab's content and the jars' versions."""

import contextlib
import hashlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from lifecycle.analysis.comparison import in_our_words, projection
from lifecycle.analysis.runs import LabRun
from lifecycle.core.events import AnyEvent
from lifecycle.core.hook import Span
from lifecycle.engines.jvm.build import cache_folder, versions
from lifecycle.lab.files import BUNDLED, LabFile
from lifecycle.lab.history import History
from lifecycle.lab.schema import Java

CONFIRMED = BUNDLED / "confirmed.json"
RECORDED = BUNDLED / "recorded.json"
MAX_CACHED = 100_000


class _Recording(Struct):
    events: list[AnyEvent]
    spans: list[list[Span]]
    missed_cues: list[int]


def confirmed(run: LabRun, *, cached: bool = True) -> bool:
    """Whether the jars gave this very result. Without `cached`, only the bundled file counts."""
    if not run.turns:
        return False
    if run.engine == "jvm":
        return True
    files = (CONFIRMED, _cache_file()) if cached else (CONFIRMED,)
    known = [entry for file in files if (entry := _entries(file).get(_key(run.file)))]
    return bool(known) and _digest(run) in map(msgspec.json.decode, known)


def recorded(file: LabFile) -> History | None:
    """The jars' history of a bundled lab that the twin skips, for use with `judge(file, history, "jvm")`."""
    if not (entry := _entries(RECORDED).get(_key(file))):
        return None
    kept = msgspec.json.decode(entry, type=_Recording)
    return History(events=kept.events, spans=kept.spans.__getitem__, missed_cues=kept.missed_cues)


def remember(runs: Iterable[LabRun]) -> None:
    """Add the runs that were made on the jars to the user's cache."""
    if not (new := _digests(runs)):
        return
    from filelock import FileLock

    file = _cache_file()
    # The marks are a convenience: a cache that cannot be written must not cost the run its result.
    with contextlib.suppress(OSError), FileLock(file.with_suffix(".lock")):
        _write(file, dict([*(_entries(file) | new).items()][-MAX_CACHED:]))


def save_bundled(runs: Iterable[LabRun], unmodelled: Iterable[LabRun]) -> None:
    """Replace the bundled files with these runs on the jars. The `unmodelled` are kept whole."""
    _write(CONFIRMED, dict(sorted(_digests(runs).items())))
    _write(RECORDED, dict(sorted((_key(run.file), _recording(run)) for run in unmodelled if run.turns)))


def _recording(run: LabRun) -> Any:
    history = in_our_words(run.turns[0].log.history)
    spans = [history.spans(at) for at in range(len(run.turns))]
    return _Recording(history.events, spans, history.missed_cues)


def _digests(runs: Iterable[LabRun]) -> dict[str, Any]:
    # A user's own class can change while its lab stays the same.
    return {
        _key(run.file): _digest(run)
        for run in runs
        if run.engine == "jvm"
        and run.turns
        and not any(isinstance(advisor, Java) for advisor in run.file.lab.all_advisors())
    }


def _key(file: LabFile) -> str:
    return f"{versions(file.lab.framework)} {file.digest}"


def _digest(run: LabRun) -> str:
    return hashlib.sha256(msgspec.json.encode(projection(run), order="sorted")).hexdigest()[:20]


def _cache_file() -> Path:
    return cache_folder() / "confirmed.json"


def _entries(file: Path) -> dict[str, Raw]:
    try:
        status = file.stat()
        return _read(file, status.st_mtime_ns, status.st_size)
    except (OSError, msgspec.DecodeError):
        return {}


@lru_cache(maxsize=4)
def _read(file: Path, *version: int) -> dict[str, Raw]:
    return msgspec.json.decode(file.read_bytes(), type=dict[str, Raw])


def _write(file: Path, entries: Mapping[str, Any]) -> None:
    """One entry a line, so that a change shows as a small diff."""
    lines = [msgspec.json.encode({key: value})[1:-1] for key, value in entries.items()]
    draft = file.with_suffix(".part")
    draft.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")
    draft.replace(file)
