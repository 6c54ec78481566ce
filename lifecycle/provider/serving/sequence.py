"""A lab's steps for an application that knows nothing of turns."""

import math

from msgspec.structs import replace

from lifecycle.core.wire import CompletionRequest
from lifecycle.lab.schema import Lab, Model, Step, Turn
from lifecycle.provider.script import Provider, Reply

HEALTHY = Step(reply=["Hello ", "from ", "lifecycle."], times="forever")


def in_real_time(lab: Lab) -> Lab:
    """The lab without its simulated read timeout, for a client that has its own."""
    return replace(lab, framework="spring-ai", model=Model())


class Sequence:
    """A request gets the turn that it quotes, else the first with a step left, else a healthy answer."""

    def __init__(self, lab: Lab) -> None:
        self._questions = {at: turn.user for at, turn in enumerate(lab.turns) if turn.provider}
        self.healthy = len(lab.turns)  # the turn that is added after the lab's own
        # One turn serves many conversations here, so rounds that add up are no sign of an endless loop.
        turns = [*lab.turns, Turn(provider=[HEALTHY])]
        self.provider = Provider(in_real_time(replace(lab, turns=turns)), max_rounds=math.inf)

    def answer(self, request: CompletionRequest) -> Reply:
        return self.provider.respond(self._turn_for(request) if self._questions else self.healthy, request)

    def _turn_for(self, request: CompletionRequest) -> int:
        asked = next((m.content for m in reversed(request.messages) if m.role == "user"), "")
        after_tool = request.messages[-1].role == "tool"
        # The longest quote wins, so that "Hello again" is not taken for "Hello".
        quoted = [at for at, question in self._questions.items() if question and question in asked]
        quoted.sort(key=lambda at: -len(self._questions[at] or ""))
        turns = (*quoted, *self._questions)
        return next((at for at in turns if self.provider.has_step(at, after_tool=after_tool)), self.healthy)
