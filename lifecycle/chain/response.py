"""What travels out, and how a stream of it is added up."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing

from msgspec import Struct
from msgspec.structs import astuple, replace

from lifecycle.core.events import ResponseView
from lifecycle.core.messages import Message, Usage, assistant

NO_USAGE = Usage()


class Generation(Struct, frozen=True):
    message: Message
    # None when an advisor made the answer; empty when the provider gave no reason.
    finish: str | None = None


class Response(Struct, frozen=True):
    """`ChatClientResponse` and the `ChatResponse` inside it, as one value: a whole answer or a chunk."""

    generations: tuple[Generation, ...] = ()
    usage: Usage = NO_USAGE
    id: str = ""
    model: str = ""
    context: dict[str, str] = {}

    @property
    def text(self) -> str | None:
        return self.generations[0].message.text if self.generations else None

    @property
    def has_tool_calls(self) -> bool:
        return any(generation.message.calls for generation in self.generations)

    def view(self) -> ResponseView:
        finish = self.generations[0].finish if self.generations else None
        return ResponseView(
            tuple(g.message for g in self.generations), finish or None, self.usage, self.context
        )


# A Flux: cold until it is read, and cancelled by close().
Stream = Generator[Response, None, None]


def made_up(text: str, context: dict[str, str]) -> Response:
    """An answer that an advisor gives in place of the model."""
    return Response((Generation(assistant(text)),), context=context)


def aggregate(chunks: Sequence[Response]) -> Response:
    """`MessageAggregator`. It drops reasoning, and never asks whether the answer was finished."""
    firsts = [chunk.generations[0] for chunk in chunks if chunk.generations]
    text = "".join([first.message.text or "" for first in firsts])
    calls = tuple([call for first in firsts for call in first.message.calls])
    finish = next((first.finish for first in reversed(firsts) if first.finish is not None), None)
    usage, id, model = NO_USAGE, "", ""
    for chunk in chunks:
        id, model = chunk.id or id, chunk.model or model
        if (new := chunk.usage) is not NO_USAGE:
            pairs = zip(astuple(new), astuple(usage), strict=True)
            usage = Usage(*(count if count > 0 else earlier for count, earlier in pairs))
    # The context is collected from the chunks, so a stream with none has lost the conversation id.
    context = chunks[-1].context if chunks else {}
    return Response((Generation(Message("assistant", text, calls=calls), finish),), usage, id, model, context)


def aggregated(stream: Stream, on_complete: Callable[[Response], object]) -> Stream:
    """Pass the chunks on, and hand over their sum at normal completion only: not on error or cancel."""
    chunks: list[Response] = []
    context: dict[str, str] = {}
    with closing(stream):
        for chunk in stream:
            if chunk.context != context:
                # Each chunk leaves with the union of the contexts seen so far.
                context = context | chunk.context
                chunk = replace(chunk, context=context)
            chunks.append(chunk)
            yield chunk
    on_complete(aggregate(chunks))
