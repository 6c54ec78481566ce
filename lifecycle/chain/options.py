"""Chat options, and the second merge."""

from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.core.errors import JavaError

if TYPE_CHECKING:
    from lifecycle.chain.tools import Tool

FIELDS = ("model", "temperature", "max_tokens", "top_p", "top_k")


class Options(Struct, kw_only=True):
    """Mutable, as in Java: assembly writes into the very object that the caller passed."""

    # DeepSeekChatOptions, plain ChatOptions, or the DefaultToolCallingChatOptions made from the latter.
    kind: Literal["deepseek", "portable", "tool-calling"] = "deepseek"
    model: str | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    top_p: float | None = None
    top_k: int | None = None
    tools: "tuple[Tool, ...]" = ()
    tool_context: dict[str, str] = {}
    model_runs_tools: bool = True

    def fields(self) -> dict[str, Any]:
        return {name: value for name in FIELDS if (value := getattr(self, name)) is not None}

    def view(self) -> dict[str, Any]:
        view = self.fields()
        if self.tools:
            view["tools"] = [tool.name for tool in self.tools]
        if self.tool_context:
            view["tool_context"] = self.tool_context
        if not self.model_runs_tools:
            view["model_runs_tools"] = False
        return view


def merge_options(prompt: Options, defaults: Options) -> tuple[Options, dict[str, str]]:
    """`DeepSeekChatModel.buildRequestPrompt`: field by field. Also says where each value came from."""
    if prompt.top_k is not None:
        # The copy calls a setter for each field that is set, and DeepSeek's options have none for topK.
        raise JavaError("RuntimeException", "Failed to convert the options into DeepSeekChatOptions")
    given, fallback = prompt.fields(), defaults.fields()
    sources = dict.fromkeys(fallback, "model")
    for name, value in given.items():
        sources[name] = "prompt" if fallback.get(name, value) == value else "prompt; dropped: model"
    return replace(prompt, kind="deepseek", **(fallback | given)), sources
