"""Advisors whose `after` waits for the end of a stream."""

from lifecycle.chain.advisor_chain import Chain
from lifecycle.chain.advisors.base import BaseAdvisor
from lifecycle.chain.request import Request
from lifecycle.chain.response import Stream, aggregated
from lifecycle.core.hook import Scope


class AggregatingAdvisor(BaseAdvisor):
    """`after` runs once, on completion, with the whole answer. Errors pass through unwrapped."""

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        chunks = chain.stream(self._before(request, scope), scope)
        return aggregated(chunks, lambda whole: self._after(whole, scope))


class LoggerAdvisor(AggregatingAdvisor):
    """`SimpleLoggerAdvisor`. Its two log lines are its `before` and `after` spans."""

    name = "SimpleLoggerAdvisor"
