"""The lessons of a course: one folder of labs each, described in `lessons.toml`."""

import msgspec
from msgspec import Struct

from lifecycle.core.text import Text
from lifecycle.lab.files import home
from lifecycle.lab.schema import Framework


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    title: Text
    summary: Text


def lessons(framework: Framework = "spring-ai") -> dict[str, Lesson]:
    """By folder name, in teaching order."""
    return msgspec.toml.decode((home(framework) / "lessons.toml").read_bytes(), type=dict[str, Lesson])
