"""`DeepSeekChatModel`: the second merge, one span for each round, and the model's own tool loop."""

from contextlib import closing

from msgspec.structs import replace

from lifecycle.chain.client import listed
from lifecycle.chain.options import Options, merge_options
from lifecycle.chain.request import Request
from lifecycle.chain.response import NO_USAGE, Generation, Response, Stream, aggregated
from lifecycle.chain.tools import run_tools
from lifecycle.core.errors import JavaError, null_pointer
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Usage
from lifecycle.core.wire import Completion
from lifecycle.deepseek.api import DeepSeekApi
from lifecycle.deepseek.codec import encode_request, generation_of


class DeepSeekModel:
    """Advisors see one request and one result, however many tool rounds happen in here."""

    def __init__(self, api: DeepSeekApi, defaults: Options | None = None) -> None:
        self._api = api
        self.defaults = defaults or Options(model="deepseek-chat", temperature=0.7)

    def call(self, request: Request, scope: Scope) -> Response:
        request, sources = self._merged(request)
        usage = NO_USAGE
        while True:
            body = encode_request(request, stream=False)
            # The span ends before the tools run, so all rounds and tools are siblings.
            with _open(request, sources, scope) as span:
                response = _whole(self._api.complete(body, span), usage)
                _describe(span, response)
            # The finish reason is not consulted, and nothing limits the rounds.
            if not (request.options.model_runs_tools and response.has_tool_calls):
                return response
            done = run_tools(request, response, scope)
            if done.direct:
                return done.direct
            request, usage = replace(request, messages=done.history), response.usage

    def stream(self, request: Request, scope: Scope) -> Stream:
        return self._round(*self._merged(request), NO_USAGE, scope)

    def _round(self, request: Request, sources: dict[str, str], usage: Usage, parent: Scope) -> Stream:
        body = encode_request(request, stream=True)
        with _open(request, sources, parent) as span:
            chunks = self._chunks(request, body, sources, usage, span)
            yield from aggregated(chunks, lambda whole: _describe(span, whole))

    def _chunks(
        self, request: Request, body: bytes, sources: dict[str, str], usage: Usage, span: Scope
    ) -> Stream:
        with closing(self._api.stream(body, span)) as chunks:
            for chunk in chunks:
                response = _piece(chunk, usage)
                if not (request.options.model_runs_tools and response.has_tool_calls):
                    yield response
                elif (done := run_tools(request, response, span)).direct:
                    yield done.direct
                else:
                    # Text that was streamed before the call is missing from this history.
                    yield from self._round(
                        replace(request, messages=done.history), sources, response.usage, span
                    )

    def _merged(self, request: Request) -> tuple[Request, dict[str, str]]:
        options, sources = merge_options(request.options, self.defaults)
        return replace(request, options=options), sources


def _whole(completion: Completion | None, so_far: Usage) -> Response:
    if completion is None or completion.choices is None:
        # An empty body is no error: the caller gets a response with nothing in it.
        return Response()
    if any(choice.index is None for choice in completion.choices):
        raise null_pointer("the choice's index")
    generations = tuple(generation_of(choice.message, choice.finish_reason) for choice in completion.choices)
    return _response(generations, completion, so_far)


def _piece(chunk: Completion, so_far: Usage) -> Response:
    if not chunk.choices:
        # An error object in the stream has no choices, so it passes unnoticed.
        return _response((), chunk, so_far)
    try:
        if chunk.id is None:
            raise null_pointer("the chunk's id")
        choice = chunk.choices[0]
        return _response((generation_of(choice.delta, choice.finish_reason),), chunk, so_far)
    except JavaError:
        # The failure is only logged. The chunk's text and finish reason are lost, and the stream goes on.
        return Response()


def _response(generations: tuple[Generation, ...], completion: Completion, so_far: Usage) -> Response:
    """Usage is a running total over the rounds."""
    usage = so_far
    if new := completion.usage:
        prompt, output = new.prompt_tokens or 0, new.completion_tokens or 0
        total = prompt + output if new.total_tokens is None else new.total_tokens
        if total or so_far is NO_USAGE:
            usage = Usage(so_far.prompt + prompt, so_far.completion + output, so_far.total + total)
    return Response(generations, usage, completion.id or "", completion.model or "")


def _open(request: Request, sources: dict[str, str], parent: Scope) -> Scope:
    options = request.options
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.system": "deepseek",
        "gen_ai.request.model": "none",
        "gen_ai.response.model": "none",
    }
    for name, value in options.fields().items():
        attributes[f"gen_ai.request.{name}"] = str(value)
        attributes[f"lifecycle.merge.{name}"] = sources[name]
    if options.tools:
        attributes["spring.ai.model.request.tool.names"] = listed(tool.name for tool in options.tools)
    return parent.open("model", f"chat {options.model}" if options.model else "chat", attributes)


def _describe(span: Scope, response: Response) -> None:
    attributes = {
        "gen_ai.response.model": response.model or "none",
        "gen_ai.usage.input_tokens": str(response.usage.prompt),
        "gen_ai.usage.output_tokens": str(response.usage.completion),
        "gen_ai.usage.total_tokens": str(response.usage.total),
    }
    if response.id:
        attributes["gen_ai.response.id"] = response.id
    if reasons := [generation.finish for generation in response.generations if generation.finish]:
        attributes["gen_ai.response.finish_reasons"] = listed(reasons)
    span.annotate(attributes)
