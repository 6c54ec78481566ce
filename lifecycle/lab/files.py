"""Finding, loading and saving lab files."""

import hashlib
import io
from pathlib import Path
from typing import Any, get_args

import msgspec
import yaml
from msgspec import Struct
from msgspec.structs import replace

from lifecycle.core.errors import InputError
from lifecycle.core.paths import Paths, several
from lifecycle.lab import binding
from lifecycle.lab.checks import problems
from lifecycle.lab.schema import Framework, Lab

MAX_BYTES = 8 * 2**20

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the labs inside the package; a clone has them beside it.
BUNDLED = next(folder for folder in (_PACKAGE / "labs", _PACKAGE.parent / "labs") if folder.is_dir())


class LabFile(Struct, frozen=True):
    """A lab and where it came from. A generated lab has a name but no lines."""

    lab: Lab
    name: str
    digest: str
    lines: dict[binding.Path, int] = {}
    bundled: bool = False

    def where(self, path: binding.Path = ()) -> str:
        """`file:line` of the part at `path`, or of the nearest part around it."""
        while path and path not in self.lines:
            path = path[:-1]
        return f"{self.name}:{self.lines[path]}" if self.lines else self.name


def parse(text: str, name: str = "<lab>") -> LabFile:
    try:
        lab, lines = binding.bind(text, Lab)
    except binding.Misread as error:
        raise InputError(f"{name}:{error.line}: {error}") from None
    file = LabFile(lab, name, _digest(text.encode()), lines)
    if found := [f"{file.where(path)}: {problem}" for path, problem in problems(lab, lines)]:
        raise InputError("\n".join(found[:20]))
    return file


def load(path: Path | str) -> LabFile:
    path = _located(path)
    ours = path.is_relative_to(BUNDLED)
    name = path.relative_to(BUNDLED.parent).as_posix() if ours else str(path)
    return replace(parse(read_text(path, name), name), bundled=ours)


def read_text(path: Path, name: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: a file may hold at most {MAX_BYTES // 2**20} MiB. Split it.")
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(
            f"{name}:{line}: the file is not UTF-8. Save it as UTF-8, not GBK or UTF-16."
        ) from None


def home(framework: Framework) -> Path:
    """The folder of a framework's bundled labs. Its `matrix` folder holds the set-ups."""
    return BUNDLED if framework == "spring-ai" else BUNDLED / framework


def bundled_labs(framework: Framework = "spring-ai") -> list[LabFile]:
    apart = {"matrix", *get_args(Framework)}
    return find(
        path
        for path in sorted(home(framework).iterdir())
        if path.name not in apart and (path.is_dir() or _is_lab(path, path.parent))
    )


def bundled_setups(framework: Framework = "spring-ai") -> list[LabFile]:
    return find([home(framework) / "matrix"])


def find(paths: Paths) -> list[LabFile]:
    """Load these files and folders. All bad files are reported together."""
    found: dict[Path, Path] = {}
    for path in map(_located, several(paths)):
        files = sorted(file for file in path.rglob("*") if _is_lab(file, path)) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: no labs here. Lab files end in .yaml or .yml.")
        for file in files:
            found.setdefault(file.resolve(), file)
    labs, errors = [], []
    for file in found.values():
        try:
            labs.append(load(file))
        except InputError as error:
            errors.append(str(error))
    if errors:
        raise InputError("\n".join(errors))
    return labs


def generated(lab: Lab, name: str) -> LabFile:
    return LabFile(lab, name, _digest(msgspec.json.encode(lab)))


def dump(lab: Lab) -> str:
    """The lab as a file that `load` reads back to the same lab."""
    return to_yaml(msgspec.to_builtins(lab))


def to_yaml(value: Any, *, one_line: bool = False) -> str:
    flow = True if one_line else None
    text = yaml.dump(
        value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=flow, width=10**9
    )
    return text.removesuffix("...\n").strip() if one_line else text


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Double quotes keep line ends and control characters as escapes, on one line.
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=None if data.isprintable() else '"')


_Dumper.add_representer(str, _Dumper.represent_str)


def _located(given: Path | str) -> Path:
    """The names that reports show for bundled labs work in any folder."""
    path = Path(given)
    ours = BUNDLED.parent / path
    if path.parts[:1] == ("labs",) and ours.exists() and (not path.exists() or path.samefile(ours)):
        return ours
    return path


def _is_lab(file: Path, root: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(root).parts)
    return file.suffix.lower() in (".yaml", ".yml") and not hidden and not file.is_dir()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
