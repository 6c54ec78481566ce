"""The core of the provider: it reads a request, picks a step, and says what to send. It does no I/O."""

from typing import Any, Literal

import msgspec

from lifecycle.core.events import Exchange, RequestView
from lifecycle.core.messages import Message, ToolCall, ToolResult, tool_results
from lifecycle.core.wire import CompletionRequest, WireMessage
from lifecycle.lab.directions import explicit_messages, initial_memory
from lifecycle.lab.frameworks import FRAMEWORKS, read_timeout
from lifecycle.lab.schema import Lab, Step, as_list
from lifecycle.provider.frames import Frame, error_frame, frames_of
from lifecycle.provider.rules import Thoughts, rules_named

TURN_HEADER = "x-lab-turn"
MAX_ROUNDS = 128  # tool rounds in a row, after which a loop counts as endless
KEEP_ALIVE = {True: Frame(b": keep-alive\n\n"), False: Frame(b"\n")}  # on a stream, and on a call

# How a reply ends. `timeout` is silence that outlasts the client's read timeout.
Ending = Literal["complete", "reset", "timeout", "hang"]
_decode = msgspec.json.Decoder(CompletionRequest).decode


class Reply:
    """With no status, the ending comes before any response. A transport reports each frame that it sends."""

    def __init__(self, exchange: Exchange, status: int | None, frames: list[Frame], ending: Ending) -> None:
        self.exchange, self.status, self.frames, self.ending = exchange, status, frames, ending
        self.content_type = "text/event-stream" if exchange.stream and status == 200 else "application/json"
        exchange.status = status

    def send(self, frame: Frame) -> bytes:
        exchange = self.exchange
        if frame.text:
            exchange.chunks.append(frame.text)
        exchange.reasoning += frame.reasoning
        exchange.calls += frame.calls
        exchange.finish = frame.finish or exchange.finish
        exchange.garbled |= frame.garbled
        return frame.data

    def break_off(self) -> None:
        """The client is still waiting when the frames run out. A hang would never end, so it is cut too."""
        self.exchange.broke = True
        if self.ending == "hang":
            self.exchange.gave_up = "hang"


class _Script:
    def __init__(self, steps: list[Step]) -> None:
        self._steps = steps
        self._used = [0] * len(steps)
        self.requests = 0
        self.rounds = 0

    def find(self, after_tool: bool) -> int | None:
        fitting = (None, "tool-result" if after_tool else "question")
        for at, step in enumerate(self._steps):
            if self._used[at] != step.times and step.when in fitting:
                return at
        return None

    def take(self, request: RequestView) -> Step | None:
        if (at := self.find(bool(request.messages) and request.messages[-1].role == "tool")) is None:
            return None
        self._used[at] += 1
        return self._steps[at]


class Provider:
    """Plays one lab. The script is picked by the turn named in the request, never by order of arrival."""

    def __init__(self, lab: Lab, max_rounds: float = MAX_ROUNDS) -> None:
        self._max_rounds = max_rounds
        self._scripts = [_Script(turn.provider) for turn in lab.turns]
        self._rules = rules_named(as_list(lab.rules))
        self._timeout = read_timeout(lab)
        self._covers_body = FRAMEWORKS[lab.framework].timeout_covers_body
        self.thoughts = seeded_thoughts(lab) if self._rules else Thoughts()
        self._unlearned: list[Exchange] = []

    def answer(self, turn: int, body: bytes) -> Reply:
        return self.respond(turn, _decode(body))

    def has_step(self, turn: int, *, after_tool: bool) -> bool:
        return self._scripts[turn].find(after_tool) is not None

    def respond(self, turn: int, wire: CompletionRequest) -> Reply:
        exchange = Exchange(turn=turn, request=view_of(wire), stream=bool(wire.stream))
        script = self._scripts[turn]
        script.requests += 1
        if refusal := self._refusal(exchange):
            return Reply(exchange, 400, [error_frame(refusal)], "complete")
        step = script.take(exchange.request)
        if step is None:
            exchange.gave_up = "unscripted"
            return Reply(exchange, 400, [error_frame("The lab has no step for this request")], "complete")
        frames = (
            [error_frame(f"Scripted error {step.status}", step.body)]
            if step.status
            else frames_of(
                step, f"r{turn + 1}_{script.requests}", wire.model, len(wire.messages), stream=exchange.stream
            )
        )
        script.rounds += any(frame.calls for frame in frames)
        if script.rounds > self._max_rounds:
            exchange.gave_up = "endless"
            return Reply(
                exchange,
                400,
                [error_frame(f"Stopped an endless loop after {self._max_rounds} tool rounds")],
                "complete",
            )
        return self._timed(step, exchange, frames)

    def _refusal(self, exchange: Exchange) -> str | None:
        if not self._rules:
            return None
        for earlier in self._unlearned:
            learn(self.thoughts, earlier)
        self._unlearned = [exchange]
        for rule in self._rules:
            if (culprit := next(rule.culprits(exchange.request, self.thoughts), None)) is not None:
                exchange.rule, exchange.culprit = rule.name, culprit
                return f"Rule {rule.name}: {rule.refusal} (message {culprit})"
        return None

    def _timed(self, step: Step, exchange: Exchange, frames: list[Frame]) -> Reply:
        """Time is simulated: a stall is only counted, and compared with the client's read timeout."""
        stream = exchange.stream
        silent = step.end == "hang" and not stream and not step.status
        waiting = [KEEP_ALIVE[stream]] if step.keep_alive else []
        # RestClient's timeout covers the whole exchange. WebClient's ends when the headers arrive.
        spared = waiting and (stream or not self._covers_body)
        if self._timeout and (silent or (step.stall or 0) > self._timeout) and not spared:
            exchange.stalled = self._timeout
            return Reply(exchange, 200 if waiting else None, waiting, "timeout")
        exchange.stalled = step.stall or 0
        if step.status or step.end in ("done", "close"):
            return Reply(exchange, step.status or 200, waiting + frames, "complete")
        ending: Ending = "hang" if step.end == "hang" else "reset"
        if stream:
            return Reply(exchange, 200, waiting + frames, ending)
        return Reply(exchange, 200 if waiting else None, waiting, ending)


def seeded_thoughts(lab: Lab) -> Thoughts:
    given = [*initial_memory(lab).values(), *(explicit_messages(lab, at) for at in range(len(lab.turns)))]
    return Thoughts(message for messages in given for message in messages if message.reasoning)


def learn(thoughts: Thoughts, exchange: Exchange) -> None:
    if exchange.status == 200 and (exchange.chunks or exchange.calls or exchange.finish):
        thoughts.add(Message("assistant", exchange.text, exchange.reasoning, tuple(exchange.calls)))


def view_of(wire: CompletionRequest) -> RequestView:
    options: dict[str, Any] = {
        name: value
        for name in ("model", "temperature", "max_tokens", "top_p")
        if (value := getattr(wire, name)) is not None
    }
    if wire.tools:
        options["tools"] = [tool.function and tool.function.name for tool in wire.tools]
    return RequestView(tuple(map(_message, wire.messages)), options)


def _message(wire: WireMessage) -> Message:
    if wire.role == "tool":
        return tool_results(ToolResult(wire.tool_call_id, wire.name, wire.content))
    if wire.role != "assistant":
        return Message("system" if wire.role == "system" else "user", wire.content)
    calls = [
        ToolCall(c.id, c.function.name, c.function.arguments) for c in wire.tool_calls or () if c.function
    ]
    return Message("assistant", wire.content, wire.reasoning_content, tuple(calls))
