"""Advisors that users copy into an application. Each Java file has its Python mirror beside it."""

from importlib.resources import files


def java_source(name: str) -> str:
    """The Java file of a drop-in class, such as `TurnMemoryAdvisor`."""
    return files(__name__).joinpath(f"{name}.java").read_text(encoding="utf-8")
