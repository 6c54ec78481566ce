"""The few lines that say how to ask an application a question."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

import msgspec
from msgspec import Meta, field

from lifecycle.chain.advisor_chain import Mode
from lifecycle.core.errors import InputError
from lifecycle.core.http import web_address
from lifecycle.lab import binding
from lifecycle.lab.files import read_text
from lifecycle.lab.schema import Name, Part
from lifecycle.provider.serving import DEFAULT_PORT

# Pasted along from a browser, these describe another body than ours.
_FRAMING = ("content-length", "transfer-encoding", "accept-encoding")
_TEXT, _CONVERSATION = "{text}", "{conversation}"
_SLOT = re.compile(r"\{(text|conversation)\}")
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_Problems = Iterator[tuple[binding.Path, str]]


class Endpoint(Part, kw_only=True):
    """`{text}` and `{conversation}` may stand in the URL, the headers and the body."""

    url: Name
    method: Literal["GET", "POST", "PUT"] | None = None
    headers: dict[str, str] = field(default_factory=dict)
    json: dict[str, Any] | None = None
    form: dict[str, str] | None = None
    body: str | None = None

    @property
    def needs_conversation(self) -> bool:
        """The id has a place that cannot be left out."""
        return _CONVERSATION in self.url.partition("?")[0] + (self.body or "")

    def arguments(self, text: str, conversation: str | None) -> dict[str, Any]:
        """Those of `httpx.request`. With no conversation, whatever would carry it is left out."""
        values = {"text": text, "conversation": conversation or ""}

        def fill(value: Any, encode: Callable[[str], str] = str) -> Any:
            if isinstance(value, dict):
                return {key: fill(item) for key, item in value.items() if wanted(item)}
            if isinstance(value, list):
                return [fill(item) for item in value if wanted(item)]
            return _SLOT.sub(lambda slot: encode(values[slot[1]]), value) if isinstance(value, str) else value

        def wanted(value: Any) -> bool:
            return conversation is not None or not (isinstance(value, str) and _CONVERSATION in value)

        path, _, query = self.url.partition("?")
        query = "&".join(filter(wanted, query.split("&")))
        has_body = (self.json, self.form, self.body) != (None, None, None)
        return {
            "method": self.method or ("POST" if has_body else "GET"),
            "url": fill(f"{path}?{query}" if query else path, lambda value: quote(value, safe="")),
            "headers": {
                name: value.encode()
                for name, value in fill(self.headers).items()
                if name.lower() not in _FRAMING
            },
            "json": fill(self.json),
            "data": fill(self.form),
            "content": fill(self.body),
        }


class SafeTool(Part, kw_only=True):
    """One of the application's tools that may really run, over a hundred times."""

    name: Name
    arguments: dict[str, Any] = field(default_factory=dict)


class Description(Part, kw_only=True):
    """`call` and `stream` are the endpoints that ask the model in that mode."""

    call: Endpoint | None = None
    stream: Endpoint | None = None
    port: Annotated[int, Meta(ge=1, le=65535)] = DEFAULT_PORT
    ids: Literal["uuid", "number"] = "uuid"
    error: Name | None = None
    tool: SafeTool | None = None
    blocked: Name | None = None
    limit: Annotated[float, Meta(ge=0.1, le=3600)] = 20
    settle: Annotated[float, Meta(ge=0, le=60)] = 0.1
    parallel: Annotated[int, Meta(ge=1, le=32)] = 4

    @property
    def endpoints(self) -> dict[Mode, Endpoint]:
        given: dict[Mode, Endpoint | None] = {"call": self.call, "stream": self.stream}
        return {mode: endpoint for mode, endpoint in given.items() if endpoint}


def load(path: Path) -> Description:
    try:
        app, lines = binding.bind(read_text(path, str(path)), Description)
    except binding.Misread as error:
        lab = re.match(r'unknown key "(title|client|turns|memory|tools|model)" in the file', str(error))
        problem = (
            'this is a lab. --engine app needs your application\'s endpoints, under "call" or "stream".'
            if lab
            else error
        )
        raise InputError(f"{path}:{error.line}: {problem}") from None
    found = [
        ((mode, *place), problem)
        for mode, endpoint in app.endpoints.items()
        for place, problem in (*_expand(endpoint), *_problems(endpoint))
    ]
    if not app.endpoints:
        found.append(((), 'describe an endpoint under "call" or "stream".'))
    if found:
        raise InputError("\n".join(f"{path}:{lines[place]}: {problem}" for place, problem in found))
    return app


def _expand(endpoint: Endpoint) -> _Problems:
    """Puts the environment into the headers. No message quotes a value: it can be a secret."""
    for name, value in endpoint.headers.items():
        for variable in _VARIABLE.findall(value):
            if variable not in os.environ:
                yield ("headers", name), f"the environment variable {variable} is not set."
        value = endpoint.headers[name] = _VARIABLE.sub(lambda m: os.environ.get(m[1], ""), value).strip()
        if not (re.fullmatch(r"[\w.-]+", name, re.ASCII) and value.isprintable()):
            yield ("headers", name), f'the header "{name}" holds a character that HTTP does not allow.'


def _problems(endpoint: Endpoint) -> _Problems:
    if (url := web_address(endpoint.url)) is None or (url.port or 0) > 65535:
        yield ("url",), '"url" must be a whole address, such as http://localhost:8080/chat.'
    bodies = [key for key in ("json", "form", "body") if getattr(endpoint, key) is not None]
    if len(bodies) > 1:
        yield (bodies[1],), f'a request has one body. Keep "{bodies[0]}" or "{bodies[1]}".'
    written = msgspec.json.encode(endpoint).decode()
    if unquoted := re.search(r'\{"(text|conversation)":null\}', written):
        yield ("json",), f'put quotes around "{{{unquoted[1]}}}".'
    elif _TEXT not in written:
        yield (), f'say where the question goes, as in json: {{message: "{_TEXT}"}}.'
    for slot in re.findall(r"(?<!\$)\{(\w+)\}", written):
        if slot not in ("text", "conversation"):
            yield (), f'"{{{slot}}}" stands for nothing. Write "{_TEXT}" or "{_CONVERSATION}".'
