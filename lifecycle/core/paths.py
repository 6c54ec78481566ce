"""For functions that take one path or many."""

from collections.abc import Iterable
from pathlib import Path

Paths = Path | str | Iterable[Path | str]


def several(paths: Paths) -> Iterable[Path | str]:
    return [paths] if isinstance(paths, Path | str) else paths
