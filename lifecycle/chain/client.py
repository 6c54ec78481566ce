"""`ChatClient`: from `prompt()` to the view that the caller reads.

client = ChatClient(model, Spec(system="Be brief.", advisors=[MessageMemoryAdvisor(memory)]))
client.prompt(Spec(user="Hello")).call().content()
"""

from collections.abc import Generator, Iterable
from contextlib import closing
from typing import Any

from msgspec.structs import replace

from lifecycle.chain import structured
from lifecycle.chain.advisor_chain import FRAMEWORK, Chain, Mode
from lifecycle.chain.advisors.terminal import ChatModel, ModelAdvisor
from lifecycle.chain.request import CONVERSATION_ID, OUTPUT_FORMAT, Request
from lifecycle.chain.response import Response, Stream
from lifecycle.chain.spec import Spec, assemble, merge_specs
from lifecycle.core.events import Sorted
from lifecycle.core.hook import Scope


def listed(names: Iterable[str]) -> str:
    """A list as Spring AI writes it in a span attribute."""
    return "[" + ", ".join(f'"{name}"' for name in names) + "]"


class ChatClient:
    """Holds a model and a default spec, and nothing else: no memory, no state."""

    def __init__(self, model: ChatModel, defaults: Spec | None = None) -> None:
        self._model = model
        self._defaults = defaults or Spec()

    def prompt(self, runtime: Spec, scope: Scope | None = None) -> "Prompted":
        scope = scope or Scope()
        with scope.open("request-spec", "request_spec") as span:
            spec, sources = merge_specs(self._defaults, runtime)
            # A client without options starts from a copy of the model's.
            sources.setdefault("options", "model")
            span.annotate({f"lifecycle.merge.{name}": source for name, source in sources.items()})
        return Prompted(self._model, spec, scope)


class Prompted:
    """A merged spec. `call()` and `stream()` build the chain and the Prompt, and run nothing."""

    def __init__(self, model: ChatModel, spec: Spec, scope: Scope) -> None:
        self._model, self._spec, self._scope = model, spec, scope

    def call(self) -> "CallResult":
        return CallResult(*self._prepare("call"), self._scope)

    def stream(self) -> "StreamResult":
        return StreamResult(*self._prepare("stream"), self._scope)

    def _prepare(self, mode: Mode) -> tuple[Chain, Request]:
        with self._scope.open("assembly", "assembly") as span:
            # The terminal is registered last, so it wins the tie with an advisor at the lowest precedence.
            chain = Chain([*self._spec.advisors, ModelAdvisor(self._model, mode)], mode)
            request = assemble(self._spec, self._model.defaults)
            span.annotate({"lifecycle.prompt.roles": listed(message.role for message in request.messages)})
        return chain, request


class _Result:
    """Owns one chain. Nothing is cached, so each read runs whatever is left of it."""

    def __init__(self, chain: Chain, request: Request, scope: Scope) -> None:
        self._chain, self._request, self._scope = chain, request, scope

    def _open(self, *, stream: bool) -> Scope:
        advisors, request = self._chain.advisors, self._request
        self._scope.report(Sorted(advisors=tuple((advisor.name, advisor.order) for advisor in advisors)))
        attributes = {
            **FRAMEWORK,
            "spring.ai.kind": "chat_client",
            "spring.ai.chat.client.stream": str(stream).lower(),
            "spring.ai.chat.client.advisors": listed(advisor.name for advisor in advisors),
        }
        if conversation := request.context.get(CONVERSATION_ID):
            attributes["spring.ai.chat.client.conversation.id"] = conversation
        if tools := request.options.tools:
            attributes["spring.ai.chat.client.tool.names"] = listed(sorted(tool.name for tool in tools))
        return self._scope.open("client", "spring_ai chat_client", attributes)


class CallResult(_Result):
    """`CallResponseSpec`."""

    def response(self) -> Response:
        with self._open(stream=False) as scope:
            return self._chain.call(self._request, scope)

    def content(self) -> str | None:
        """The first generation's text. It does not show that the answer was cut off or refused."""
        response = self.response()
        with self._scope.open("response", "content"):
            return response.text

    def response_entity(self) -> tuple[Response, dict[str, Any] | None]:
        # The instruction rides in the context until the terminal, so memory never stores it.
        context = self._request.context | {OUTPUT_FORMAT: structured.FORMAT_INSTRUCTION}
        self._request = replace(self._request, context=context)
        response = self.response()
        # Conversion comes after the chain has ended: a bad answer is in memory by now.
        with self._scope.open("response", "entity"):
            return response, None if response.text is None else structured.convert(response.text)

    def entity(self) -> dict[str, Any] | None:
        return self.response_entity()[1]


class StreamResult(_Result):
    """`StreamResponseSpec`."""

    def responses(self) -> Stream:
        with self._open(stream=True) as scope:
            yield from self._chain.stream(self._request, scope)

    def content(self) -> Generator[str, None, None]:
        """Only the text: reasoning, finish and usage chunks have none, so they are invisible here."""
        with self._scope.open("response", "content"), closing(self.responses()) as responses:
            for response in responses:
                if text := response.text:
                    yield text
