"""See what happens to one chat request, and what each failure leaves behind. `docs/api.md` is the manual."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lifecycle.analysis.explorer import explore
    from lifecycle.analysis.matrix import run_matrix
    from lifecycle.analysis.remedies import remedies_for
    from lifecycle.analysis.runs import run_lab
    from lifecycle.analysis.traces import diagnose
    from lifecycle.core.errors import InputError
    from lifecycle.engines import open_engine
    from lifecycle.lab.files import find, load, parse

__all__ = [
    "InputError",
    "diagnose",
    "explore",
    "find",
    "load",
    "open_engine",
    "parse",
    "remedies_for",
    "run_lab",
    "run_matrix",
]

# Each name is imported on first use, so that a command pays only for what it needs.
_MODULES = {
    "InputError": "core.errors",
    "diagnose": "analysis.traces",
    "explore": "analysis.explorer",
    "find": "lab.files",
    "load": "lab.files",
    "open_engine": "engines",
    "parse": "lab.files",
    "remedies_for": "analysis.remedies",
    "run_lab": "analysis.runs",
    "run_matrix": "analysis.matrix",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'lifecycle' has no attribute {name!r}")
    return getattr(import_module(f"lifecycle.{_MODULES[name]}"), name)
