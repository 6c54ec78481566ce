"""Reads YAML by the type that is wanted, so `No`, `007` and `12:30` stay text and errors know their line."""

import difflib
import gc
import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast

import yaml
from msgspec import NODEFAULT
from msgspec import inspect as types

T = TypeVar("T")
Path = tuple[str | int, ...]

MAX_DEPTH = 40
MAX_VALUES = 1_000_000  # after aliases are expanded

_CORE = "tag:yaml.org,2002:"
_PLAIN_TAGS = {f"{_CORE}{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map")} | {
    None,
    "!",
}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}(?:\.0*)?")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?")
# Keys that people write one level too high.
_HOMES = dict.fromkeys(("advisors", "system"), "client") | dict.fromkeys(
    ("reply", "status", "tool_calls"), "provider"
)
_NO_MATCH: Any = object()


class Misread(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def suggestion(word: str, known: Iterable[str]) -> str:
    """A likely fix for a name that is not known."""
    names = list(known)
    close = difflib.get_close_matches(_folded(word), names, n=1)
    if close:
        return f'Did you mean "{close[0]}"?'
    return f"Choose from: {', '.join(names)}." if names else "There are none."


def _likely_key(word: str, known: Iterable[str]) -> str:
    if word in _HOMES:
        return f'It belongs under "{_HOMES[word]}".'
    return suggestion(word, known)


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).strip().lower()


@contextmanager
def _without_collection() -> Iterator[None]:
    """Loading makes a great many objects and no garbage. Collecting would double its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_collection()
def bind(text: str, target: type[T]) -> tuple[T, dict[Path, int]]:
    """Returns the value, and the line of every part of it. No tag is ever constructed."""
    try:
        _screen(text)
        root = yaml.compose(text, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        raise _syntax(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise Misread(
            line, f"the control character U+{error.character:04X} is not allowed. Remove it."
        ) from None
    if root is None:
        raise Misread(1, "the file is empty.")
    binder = _Binder()
    return binder.read(root, _type_of(cast(Hashable, target)), ()), binder.lines


@cache
def _type_of(target: Hashable) -> types.Type:
    return types.type_info(target)


def _json_type(node: yaml.Node) -> Any:
    """Free-form JSON: here alone, the look of a plain value decides its type."""
    if isinstance(node, yaml.ScalarNode):
        if node.style:
            return str
        return bool if node.value in ("true", "false") else int | float | str | None
    return list[Any] if isinstance(node, yaml.SequenceNode) else dict[str, Any]


def _screen(text: str) -> None:
    """The composer recurses in C, so depth is checked first, on the flat stream of events."""
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise Misread(_line(event), f"nested more than {MAX_DEPTH} levels deep.")
        if (tag := getattr(event, "tag", None)) not in _PLAIN_TAGS:
            raise Misread(
                _line(event), f'the tag "{tag}" is not allowed. Put quotes around text that starts with "!".'
            )


def _syntax(error: yaml.MarkedYAMLError, text: str) -> Misread:
    assert error.problem_mark
    mark, lines = error.problem_mark, text.split("\n")
    line = min(mark.line, len(lines) - 1)
    hint = "Check the indent, and put quotes around text that holds : # { } [ ] or a comma."
    if "another document" in (error.problem or ""):
        hint = "A file holds one document."
    elif lines[line].startswith("```"):
        hint = "Remove the Markdown fence around the file."
    elif "\t" in lines[line][: mark.column + 1]:
        hint = "Indent with spaces, not tabs."
    elif odd := re.search("[：，“”‘’\u3000\xa0]", "".join(lines[max(line - 1, 0) : line + 1])):
        hint += f" YAML does not read U+{ord(odd[0]):04X} ({odd[0]}) as punctuation or as a space."
    opened = error.context_mark
    since = f" ({error.context}, from line {opened.line + 1})" if opened and opened.line != mark.line else ""
    return Misread(line + 1, f"not valid YAML: {error.problem}{since}. {hint}")


def _line(item: Any) -> int:
    return int(item.start_mark.line) + 1


def _place(path: Path) -> str:
    if not path:
        return "the file"
    return f'"{path[-1]}"' if isinstance(path[-1], str) else f"entry {path[-1] + 1} of {_place(path[:-1])}"


def _choices(wanted: types.Type) -> list[types.Type]:
    if isinstance(wanted, types.Metadata):
        return _choices(wanted.type)
    if isinstance(wanted, types.UnionType):
        return [choice for member in wanted.types for choice in _choices(member)]
    return [wanted]


def _describe(wanted: types.Type) -> str:
    match wanted:
        case types.IntType() | types.FloatType():
            noun = "a whole number" if isinstance(wanted, types.IntType) else "a number"
            low = f" from {wanted.ge}" if wanted.ge is not None else f" above {wanted.gt}"
            return noun if wanted.le is None else f"{noun}{low} to {wanted.le}"
        case types.StrType():
            return {None: "text", r"\S": "text that is not blank"}.get(wanted.pattern, "one word")
        case types.BoolType():
            return "true or false"
        case types.LiteralType():
            *others, last = map(str, wanted.values)
            return f"{', '.join(others)} or {last}" if others else last
        case types.ListType():
            return "a list, such as [a, b]"
    return "keys with values, such as {key: value}"


class _Binder:
    def __init__(self) -> None:
        self.lines: dict[Path, int] = {}
        self._budget = MAX_VALUES

    def read(self, node: yaml.Node, wanted: types.Type, path: Path) -> Any:
        self._spend(node)
        self.lines.setdefault(path, _line(node))
        choices = _choices(wanted)
        if isinstance(choices[0], types.AnyType):
            if len(path) > MAX_DEPTH:
                raise Misread(_line(node), f"nested more than {MAX_DEPTH} levels deep.")
            choices = _choices(_type_of(_json_type(node)))
        if isinstance(node, yaml.ScalarNode):
            if node.tag == f"{_CORE}null" and any(isinstance(choice, types.NoneType) for choice in choices):
                return None
            if node.style:  # quoted, so text if it can be
                choices = sorted(choices, key=lambda choice: not isinstance(choice, types.StrType))
            for choice in choices:
                if (value := _scalar(node, choice)) is not _NO_MATCH:
                    return value
        elif isinstance(node, yaml.SequenceNode):
            for choice in choices:
                if isinstance(choice, types.ListType):
                    return self._list(node, choice, path)
        elif structs := [choice for choice in choices if isinstance(choice, types.StructType)]:
            return self._struct(node, structs, path)
        elif isinstance(mapping := choices[0], types.DictType):
            return {
                self.read(key, mapping.key_type, (*path, name)): self.read(
                    item, mapping.value_type, (*path, name)
                )
                for name, (key, item) in self._entries(node, path).items()
            }
        raise _wrong_type(node, choices, path)

    def _spend(self, node: yaml.Node) -> None:
        self._budget -= 1 + (len(node.value) // 64 if isinstance(node, yaml.ScalarNode) else 0)
        if self._budget < 0:
            raise Misread(
                _line(node), f"with its aliases expanded, the file holds over {MAX_VALUES:,} values."
            )

    def _list(self, node: yaml.Node, wanted: types.ListType, path: Path) -> list[Any]:
        if wanted.max_length and len(node.value) > wanted.max_length:
            raise Misread(_line(node), f"{_place(path)} has more than {wanted.max_length:,} entries.")
        return [self.read(item, wanted.item_type, (*path, at)) for at, item in enumerate(node.value)]

    def _entries(self, node: yaml.Node, path: Path, depth: int = 0) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        if not isinstance(node, yaml.MappingNode) or depth > MAX_DEPTH:
            raise Misread(_line(node), '"<<" must name a mapping other than itself.')
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        inherited: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, item in node.value:
            self._spend(key)
            if key.tag == f"{_CORE}merge":
                for source in item.value if isinstance(item, yaml.SequenceNode) else [item]:
                    inherited = self._entries(source, path, depth + 1) | inherited
            elif not isinstance(key, yaml.ScalarNode):
                raise Misread(
                    _line(key), f"a key in {_place(path)} is not text. Put quotes around text in braces."
                )
            elif key.value in own:
                first = _line(own[key.value][0])
                raise Misread(
                    _line(key), f'duplicate key "{key.value}"; it is also on line {first}. Keep one.'
                )
            else:
                own[key.value] = (key, item)
        return inherited | own

    def _struct(self, node: yaml.Node, structs: list[types.StructType], path: Path) -> Any:
        entries = self._entries(node, path)
        struct = structs[0]
        if struct.tag_field:
            kinds = {str(choice.tag): choice for choice in structs}
            if struct.tag_field not in entries:
                raise Misread(_line(node), f'{_place(path)} needs a "kind". {suggestion("", kinds)}')
            tag = entries.pop(struct.tag_field)[1]
            struct = kinds[self.read(tag, types.LiteralType(tuple(kinds)), (*path, struct.tag_field))]
        fields = {field.encode_name: field for field in struct.fields}
        values = {}
        for name, (key, item) in entries.items():
            if name not in fields:
                # In {reply: Hi, there} the comma ends the text, and the rest becomes a key with no value.
                cut = getattr(node, "flow_style", False) and item.value == ""
                hint = "Put quotes around text that holds a comma." if cut else _likely_key(name, fields)
                raise Misread(_line(key), f'unknown key "{name}" in {_place(path)}. {hint}')
            self.lines[(*path, name)] = _line(key)
            field = fields[name]
            empty_by_default = field.default == "" or field.default_factory is not NODEFAULT
            if not (empty_by_default and item.tag == f"{_CORE}null" and item.value == ""):
                values[field.name] = self.read(item, field.type, (*path, name))
        for name, field in fields.items():
            if field.required and field.name not in values:
                raise Misread(_line(node), f'{_place(path)} needs the key "{name}".')
        return struct.cls(**values)


def _scalar(node: yaml.ScalarNode, wanted: types.Type) -> Any:
    text: str = node.value
    match wanted:
        case types.StrType() if (text or node.tag != f"{_CORE}null") and re.search(
            wanted.pattern or "", text
        ):
            return text
        case types.LiteralType() if text in wanted.values:
            return text
        case types.BoolType():
            return _BOOLEANS.get(text.lower(), _NO_MATCH)
        case types.IntType() if _INTEGER.fullmatch(text):
            return _within(int(text.partition(".")[0]), wanted)
        case types.FloatType() if _DECIMAL.fullmatch(text):
            return _within(float(text), wanted)
    return _NO_MATCH


def _within(number: float, wanted: types.IntType | types.FloatType) -> Any:
    too_low = (wanted.ge is not None and number < wanted.ge) or (
        wanted.gt is not None and number <= wanted.gt
    )
    return _NO_MATCH if too_low or (wanted.le is not None and number > wanted.le) else number


def _wrong_type(node: yaml.Node, choices: list[types.Type], path: Path) -> Misread:
    wanted = " or ".join(dict.fromkeys(_describe(c) for c in choices if not isinstance(c, types.NoneType)))
    words = [
        str(word) for choice in choices if isinstance(choice, types.LiteralType) for word in choice.values
    ]
    hint = ""
    if isinstance(node, yaml.ScalarNode):
        found = f'"{node.value[:60]}"' if node.value else "empty"
        if difflib.get_close_matches(_folded(node.value), words):
            hint = f" {suggestion(node.value, words)}"
        elif "：" in node.value:
            hint = " YAML does not read U+FF1A (：) as a colon."
        elif any(isinstance(choice, types.StructType) and choice.tag_field for choice in choices):
            hint = f" Write {{kind: {node.value[:60]}}}."
    else:
        found = "a list" if isinstance(node, yaml.SequenceNode) else "keys with values"
        if any(isinstance(choice, types.StrType) for choice in choices):
            hint = " Put quotes around text that holds a colon or starts with { or [."
        elif any(isinstance(choice, types.ListType) for choice in choices):
            hint = ' Start each entry with "- ".'
    return Misread(_line(node), f"{_place(path)} must be {wanted}, not {found}.{hint}")
