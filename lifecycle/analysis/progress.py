"""How long work shows its progress."""

from collections.abc import Callable, Iterable
from typing import Any

# Wraps the items of one phase: (items, description, total).
Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]


def unreported(items: Iterable[Any], description: str, total: int) -> Iterable[Any]:
    return items
