"""The last advisor of every chain: it calls the `ChatModel`."""

from contextlib import closing
from typing import Protocol

from msgspec.structs import replace

from lifecycle.chain.advisor_chain import LOWEST, Advisor, Chain, Mode
from lifecycle.chain.options import Options
from lifecycle.chain.request import OUTPUT_FORMAT, Request
from lifecycle.chain.response import Response, Stream
from lifecycle.core.hook import Scope


class ChatModel(Protocol):
    defaults: Options

    def call(self, request: Request, scope: Scope) -> Response: ...

    def stream(self, request: Request, scope: Scope) -> Stream: ...


class ModelAdvisor(Advisor):
    """`ChatModelCallAdvisor` or `ChatModelStreamAdvisor`. It never calls the chain."""

    order = LOWEST

    def __init__(self, model: ChatModel, mode: Mode) -> None:
        self._model = model
        self.name = mode

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        if instruction := request.context.get(OUTPUT_FORMAT):
            request = request.appending_to_user(f"\n{instruction}")
        return replace(self._model.call(request, scope), context=request.context)

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        with closing(self._model.stream(request, scope)) as chunks:
            for chunk in chunks:
                yield replace(chunk, context=request.context)
