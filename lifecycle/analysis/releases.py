"""What later Spring AI releases change in a lab's result. This was read from their source, not run."""

from functools import cache

import msgspec
from msgspec import Struct

from lifecycle.core.text import Text
from lifecycle.lab.files import home
from lifecycle.lab.schema import Lab

# Show this wherever a note is shown.
BASIS = Text("read from source, not run", "依据源码，未经运行")


class Note(Struct, frozen=True, forbid_unknown_fields=True):
    """`release` is the first of 1.1.8 and 2.0.1 in which the `facts` no longer hold as they are."""

    release: str
    facts: list[str]
    text: Text


def notes_for(lab: Lab) -> list[Note]:
    """The notes on the facts that the lab covers, oldest release first."""
    return [note for note in all_notes() if set(note.facts) & set(lab.covers)]


@cache
def all_notes() -> list[Note]:
    data = (home("spring-ai") / "releases.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, list[Note]])["note"]
