"""The provider's side. Each question carries a token, which picks the script and dates the history."""

import asyncio
import re
import secrets
from typing import Any

from lifecycle.core.events import Exchange
from lifecycle.core.messages import Message, Messages
from lifecycle.core.wire import CompletionRequest
from lifecycle.engines.app.answers import Received
from lifecycle.lab.schema import Lab, Step, Turn
from lifecycle.provider.script import Provider, Reply
from lifecycle.provider.serving.playback import Pace
from lifecycle.provider.serving.sequence import Sequence
from lifecycle.provider.serving.server import Service

# No digits and no vowels, so that neither a filter for personal data nor one for words takes offence.
_LETTERS = "bcdfghjklmnpqrstvwxz"
_TOKEN = re.compile(rf" ?\(ref ([{_LETTERS}]{{12}})\)")
# How PromptChatMemoryAdvisor writes the history into the system text.
_FOLDED = re.compile(r"^(USER|ASSISTANT):(.*?)\r?$", re.MULTILINE)
_BETWEEN_CHUNKS = 0.02  # lets each chunk reach the caller before a bad one follows
_AFTER_LEAVING = 0.05
_OPENING = 24  # characters

# How a request's first message and its question begin. That tells an application's prompts apart.
Opening = tuple[str, str]


class Visit:
    """One turn, as the caller and the provider saw it."""

    def __init__(self, turn: Turn, provider: Provider, earlier: "list[Visit]") -> None:
        self.turn, self.provider, self.index = turn, provider, len(earlier)
        self.token = "".join(secrets.choice(_LETTERS) for _ in range(12))
        self.question = f"{turn.user} (ref {self.token})"
        self.earlier = {visit.token for visit in earlier}
        self.received = Received()
        self.seconds = 0.0  # that the caller waited
        self.exchanges: list[Exchange] = []
        self.openings: list[Opening] = []  # of each exchange
        # What memory put before the question. None if no request came.
        self.recalled: Messages | None = None
        self.saw_strangers = False
        self.playing: set[asyncio.Task[Any]] = set()
        # For a caller who leaves: the provider holds the stream, and goes on once the caller has gone.
        self.held, self.gone = asyncio.Event(), asyncio.Event()

    def answer(self, request: CompletionRequest, tokens: list[set[str]]) -> tuple[Reply, Pace]:
        self.openings.append(self.opening(request))
        own = {self.token, *self.earlier}
        for message in request.messages:
            if message.content:
                message.content = _TOKEN.sub(lambda m: "" if m[1] in own else m[0], message.content)
        reply = self.provider.respond(self.index, request)
        self.exchanges.append(exchange := reply.exchange)
        self._recall(exchange.request.messages, tokens)
        if task := asyncio.current_task():
            self.playing.add(task)
            task.add_done_callback(self.playing.discard)

        async def pace() -> None:
            if len(exchange.chunks) == self.turn.cancel_after:
                self.held.set()
                await self.gone.wait()
            if exchange.chunks:
                await asyncio.sleep(_AFTER_LEAVING if self.gone.is_set() else _BETWEEN_CHUNKS)

        return reply, pace

    def opening(self, request: CompletionRequest) -> Opening:
        texts = [message.content or "" for message in request.messages]
        asking = next(text for text in reversed(texts) if self.token in text)
        first, last = (
            text.partition(self.turn.user or self.token)[0][:_OPENING] for text in (texts[0], asking)
        )
        return first, last

    def _recall(self, messages: Messages, tokens: list[set[str]]) -> None:
        """History starts at our first question. What stands before it is the application's own."""
        asking = (at for at, found in enumerate(tokens) if self.token in found)
        now = min(asking, key=lambda at: messages[at].role == "system")
        first = next((at for at, found in enumerate(tokens[:now]) if found & self.earlier), now)
        self.saw_strangers |= any(tokens[at] and messages[at].role == "user" for at in range(first))
        if messages[first].role == "system":
            lines = _FOLDED.findall(messages[first].text or "")
            history = tuple(Message(role.lower(), text) for role, text in lines)
        else:
            # A user message without a token is the application's own, such as retrieved context.
            history = tuple(
                message
                for message, found in zip(messages[first:now], tokens[first:now], strict=True)
                if message.role != "system" and (found or message.role != "user")
            )
        # A turn can also ask the model for a title, say, with no history.
        self.recalled = max(self.recalled or (), history, key=len)


class Switchboard(Service):
    """Hands each request to the turn whose token it carries."""

    def __init__(self) -> None:
        self.open: dict[str, Visit] = {}
        self.most_at_once = 1  # turns that have waited for a reply together
        self.refusal: str | None = None
        # Requests that are not for the answer: for a title, say, or a search query. No fault hits them.
        self.asides: set[Opening] = set()
        self._untokened = Sequence(Lab())
        # No client retries a 400, so this ends the retries of a turn that we have given up on.
        over = Step(status=400, body='{"error":{"message":"This turn is over"}}', times="forever")
        self._late = Sequence(Lab(turns=[Turn(provider=[over])]))

    def answer(self, request: CompletionRequest, size: int) -> tuple[Reply, Pace | None]:
        tokens = [set(_TOKEN.findall(message.content or "")) for message in request.messages]
        latest: set[str] = next(filter(None, reversed(tokens)), set())
        if visit := next((self.open[token] for token in latest if token in self.open), None):
            if visit.opening(request) in self.asides:
                return self._untokened.answer(request), None
            waiting = sum(bool(other.playing) or other is visit for other in self.open.values())
            self.most_at_once = max(self.most_at_once, waiting)
            return visit.answer(request, tokens)
        if not latest:
            self.refusal = "its text did not hold the question"
        return (self._late if latest else self._untokened).answer(request), None

    def refused(self, status: int, problem: str) -> None:
        self.refusal = problem
