"""`SafeGuardAdvisor`."""

from collections.abc import Sequence

from lifecycle.chain.advisor_chain import Advisor, Chain
from lifecycle.chain.request import Request
from lifecycle.chain.response import Response, Stream, made_up
from lifecycle.core.hook import Scope
from lifecycle.core.java import to_string
from lifecycle.core.messages import Messages

DEFAULT_REFUSAL = "[Refused: the request contains a sensitive word.]"


def blocked_word(words: Sequence[str], messages: Messages) -> str | None:
    """The test is on all texts joined: the system text and the history count, tool results do not."""
    contents = "".join(to_string(message.text) for message in messages)
    return next((word for word in words if word in contents), None)


class SafeGuardAdvisor(Advisor):
    """A refusal is an ordinary answer, with no finish reason. Nothing is thrown."""

    name = "SafeGuardAdvisor"

    def __init__(self, words: Sequence[str], reply: str | None = None) -> None:
        self.words = words
        self._reply = DEFAULT_REFUSAL if reply is None else reply

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        return self._refusal(request) or chain.call(request, scope)

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        if refusal := self._refusal(request):
            yield refusal
        else:
            yield from chain.stream(request, scope)

    def _refusal(self, request: Request) -> Response | None:
        allowed = blocked_word(self.words, request.messages) is None
        return None if allowed else made_up(self._reply, request.context)
