"""The mirror of TurnMemoryAdvisor.java: memory that stores a whole turn or nothing."""

from contextlib import closing, suppress

from lifecycle.chain.advisor_chain import HIGHEST, Advisor, Chain
from lifecycle.chain.advisors.memory import with_history
from lifecycle.chain.memory.window import WindowMemory
from lifecycle.chain.request import CONVERSATION_ID, Request
from lifecycle.chain.response import Response, Stream
from lifecycle.core.errors import JavaError, illegal_argument
from lifecycle.core.hook import Scope
from lifecycle.core.java import has_text
from lifecycle.core.messages import assistant
from lifecycle.dropins.answer import Answer


class TurnMemoryAdvisor(Advisor):
    name = "TurnMemoryAdvisor"
    order = HIGHEST + 200

    def __init__(self, memory: WindowMemory, *, keep_cancelled: bool = False) -> None:
        self._memory, self._keep_cancelled = memory, keep_cancelled

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        answer = Answer()
        response = answer.add(chain.call(self._recall(request, scope), scope))
        self._store(request, answer, scope)
        return response

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        answer = Answer()
        try:
            with closing(chain.stream(self._recall(request, scope), scope)) as chunks:
                yield from map(answer.add, chunks)
        except GeneratorExit:
            # The caller has left, so Reactor can only log a failed write.
            with suppress(JavaError):
                self._store(request, answer, scope, even_partial=self._keep_cancelled)
            raise
        self._store(request, answer, scope)

    def _recall(self, request: Request, scope: Scope) -> Request:
        if not has_text(request.context.get(CONVERSATION_ID)):
            raise illegal_argument("Pass ChatMemory.CONVERSATION_ID as an advisor param")
        stored = self._memory.get(request.context[CONVERSATION_ID], scope)
        # The window may have cut the oldest turn. What is left of it is not sent.
        first = next((at for at, message in enumerate(stored) if message.role == "user"), len(stored))
        return with_history(request, (*(m for m in stored[:first] if m.role == "system"), *stored[first:]))

    def _store(self, request: Request, answer: Answer, scope: Scope, *, even_partial: bool = False) -> None:
        questions = [message for message in request.messages if message.role == "user"]
        finished = answer.reason in ("stop", "returndirect") and not (answer.ends_in_calls or answer.gap)
        if questions and has_text(answer.text) and (finished or (even_partial and answer.from_model)):
            self._memory.add(request.context[CONVERSATION_ID], (questions[-1], assistant(answer.text)), scope)
