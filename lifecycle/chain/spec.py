"""The RequestSpec: the first merge (client defaults with runtime settings), and Prompt assembly."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.chain.advisor_chain import Advisor
from lifecycle.chain.options import Options
from lifecycle.chain.request import Request
from lifecycle.chain.template import render
from lifecycle.chain.tools import Tool
from lifecycle.core.errors import illegal_argument, illegal_state
from lifecycle.core.java import has_text
from lifecycle.core.messages import Message, system, user

_OVERRIDDEN = ("system", "user", "options")
_APPENDED = ("messages", "advisors", "tools")
_MERGED_BY_KEY = ("system_params", "user_params", "context", "tool_context")


class Spec(Struct, kw_only=True, frozen=True):
    """`DefaultChatClientRequestSpec`. It only collects: no message exists until assembly."""

    system: str | None = None
    user: str | None = None
    options: Options | None = None
    messages: Sequence[Message] = ()
    advisors: Sequence[Advisor] = ()
    tools: Sequence[Tool] = ()
    system_params: dict[str, str] = {}
    user_params: dict[str, str] = {}
    context: dict[str, str] = {}
    tool_context: dict[str, str] = {}


def merge_specs(defaults: Spec, runtime: Spec) -> tuple[Spec, dict[str, str]]:
    """Returns the merged spec, and where each of its values came from."""
    if any(text is not None and not has_text(text) for text in (runtime.system, runtime.user)):
        raise illegal_argument("text cannot be null or empty")
    values, sources = {}, {}
    for name in _OVERRIDDEN:
        # Options are replaced as a whole object: no field of the client's survives.
        ours, theirs = getattr(defaults, name), getattr(runtime, name)
        if theirs is not None:
            values[name], sources[name] = theirs, "runtime" if ours is None else "runtime; dropped: client"
        elif ours is not None:
            # The client's options are copied for each request. Runtime options are held by reference.
            values[name], sources[name] = replace(ours) if name == "options" else ours, "client"
    for name in _APPENDED:
        ours, theirs = getattr(defaults, name), getattr(runtime, name)
        if ours or theirs:
            values[name], sources[name] = (*ours, *theirs), f"client {len(ours)} + runtime {len(theirs)}"
    for name in _MERGED_BY_KEY:
        ours, theirs = getattr(defaults, name), getattr(runtime, name)
        values[name] = ours | theirs
        for key in values[name]:
            shadowed = "runtime; dropped: client" if key in ours else "runtime"
            sources[f"{name}.{key}"] = shadowed if key in theirs else "client"
    return Spec(**values), sources


def assemble(spec: Spec, model_defaults: Options) -> Request:
    """`DefaultChatClientUtils.toChatClientRequest`: system, explicit messages, user."""
    head = [system(_rendered(spec.system, spec.system_params))] if spec.system else []
    tail = [user(_rendered(spec.user, spec.user_params))] if spec.user else []
    options = spec.options or replace(model_defaults)
    if options.kind == "portable" and (spec.tools or spec.tool_context):
        options = replace(options, kind="tool-calling")
    # These writes go into the caller's own options, so an object that is reused leaks into the next request.
    if spec.tools:
        names = [tool.name for tool in spec.tools]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise illegal_state(f"Multiple tools with the same name ({', '.join(twice)}) found")
        options.tools = tuple(spec.tools)
    options.tool_context = options.tool_context | spec.tool_context
    return Request((*head, *spec.messages, *tail), options, spec.context)


def _rendered(text: str, params: dict[str, str]) -> str:
    # One param, even an unused default, turns the text into a template.
    return render(text, params) if params else text
