"""Writes a diagnosed request as a lab: its chain, the provider's replies, and what threw."""

import re
from itertools import groupby

from msgspec.structs import replace

from lifecycle.analysis.traces.diagnose import GUARD, MEMORIES, asked_for_tools, quoted_status
from lifecycle.analysis.traces.requests import Request
from lifecycle.analysis.traces.spans import Span
from lifecycle.chain.advisor_chain import HIGHEST, LOWEST
from lifecycle.core.events import TERMINALS
from lifecycle.lab import schema
from lifecycle.lab.schema import Expect, Lab, ScriptedCall, Step, Turn

QUESTION, BLOCKED = "When do you open?", "secret"
ANSWER = ["We open", " at", " nine."]

_KINDS: dict[str, schema.Advisor] = {
    "MessageChatMemoryAdvisor": schema.Memory(),
    "PromptChatMemoryAdvisor": schema.PromptMemory(),
    # It writes at the same two points, and also puts what it recalls into the system text.
    "VectorStoreChatMemoryAdvisor": schema.PromptMemory(),
    GUARD: schema.Safeguard(words=[BLOCKED]),
    "SimpleLoggerAdvisor": schema.Logger(),
    "Tool Calling Advisor": schema.ToolLoop(),
    "TurnMemoryAdvisor": schema.TurnMemory(),
    "FinishGuardAdvisor": schema.FinishGuard(),
    "SafeRetryAdvisor": schema.SafeRetry(),
}
_READ_TIMEOUT = 30
_MEMORY_EVENTS = {"before": "memory.read", "after": "memory.write.answer"}


class LabBuilder:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.spans = [span for _, span in request.steps]
        self.subjects = {finding.name: finding.subject for finding in request.findings}
        self.stream = request.mode == "stream" or (
            not request.mode and any("stream" in name or name == "no-finish-reason" for name in self.subjects)
        )
        self.tools: dict[str, schema.Tool] = {}

    def lab(self, names: list[str]) -> Lab:
        request, subjects = self.request, self.subjects
        models = [span for span in self.spans if span.role == "model"]
        steps = [step for model in models for step in self._steps(model)]
        turn = Turn(
            user=f"Tell me a {BLOCKED}." if subjects.get("guard-refusal") == GUARD else QUESTION,
            mode="stream" if self.stream else "call",
            conversation=None if "no-conversation-id" in subjects else "a",
            cancel_after=2 if request.outcome == "cancelled" else None,
            fail=self._failures(),
            provider=[replace(step, times=len(list(same))) for step, same in groupby(steps)],
            expect=Expect(outcome=request.outcome, requests=len(steps)),
        )
        if "second-read" in subjects:
            # The first read is another request in the trace.
            turn = replace(turn, reads=2, provider=[Step(reply=ANSWER)], expect=Expect(outcome="error"))
        turns = [turn]
        if "half-turn-sent-later" in subjects:
            first = [Step(status=400, times="forever")]
            turns.insert(0, replace(turn, cancel_after=None, fail=[], provider=first, expect=None))
        return Lab(
            title=f"From a trace: {', '.join(names)}",
            about=f"Trace {request.trace_id}. The chain and the failure are read from its spans; "
            "the texts are made up, and stand-ins take the place of your own advisors and tools.",
            model=schema.Model(
                retry=self._retry(models),
                read_timeout=_READ_TIMEOUT if any(step.stall for step in steps) else None,
            ),
            tools=self.tools,
            client=schema.Client(advisors=self._advisors(), tools=list(self.tools)),
            turns=turns,
        )

    def _advisors(self) -> list[schema.Advisor]:
        spans = {span.name: span for span in reversed(self.spans) if span.role == "advisor"}
        advisors, order = [], HIGHEST
        for name in self.request.chain:
            span = spans.get(name)
            # One without a span has no order on record. Any order that keeps its place will do.
            if name in TERMINALS:
                order = LOWEST
                continue
            if span and re.fullmatch(r"-?[0-9]{1,10}", span.value or ""):
                order = max(order, int(span.value or 0))
            advisors.append(replace(self._advisor(name, span), order="lowest" if order == LOWEST else order))
        # Among equals, the advisor that was registered last runs first.
        return [one for _, tied in groupby(advisors, lambda a: a.order) for one in reversed(list(tied))]

    def _advisor(self, name: str, span: Span | None) -> schema.Advisor:
        blamed = name in (self.subjects.get("advisor-threw-before"), self.subjects.get("advisor-threw-after"))
        if name in _KINDS and (not blamed or name in (*MEMORIES, "FinishGuardAdvisor")):
            return _KINDS[name]
        if name in (self.subjects.get("guard-refusal"), self.subjects.get("short-circuit")):
            return schema.ShortCircuit(name=word(name), reply="No.")
        if name == self.subjects.get("error-masked"):
            return schema.Retry(name=word(name), copy_chain=False)
        if span and (passes := sum(inner.role == "advisor" for inner in span.inner)) > 1:
            if span.inner[0].error is not None:
                return schema.Retry(name=word(name), attempts=passes)
            if any(inner.role == "tool" for inner in span.inner):
                return schema.ToolLoop()
        return schema.Probe(name=word(name))

    def _failures(self) -> list[str]:
        """Each pass in which an advisor threw. Its `after` runs only where nothing inside it failed."""
        failures = []
        for side in ("before", "after"):
            name = self.subjects.get(f"advisor-threw-{side}")
            if name is None or name == "FinishGuardAdvisor":
                continue
            event = _MEMORY_EVENTS[side] if name in MEMORIES else f"{word(name)}.{side}"
            passes = [span for span in self.spans if span.role == "advisor" and span.name == name]
            if side == "after":
                passes = [span for span in passes if span.inner and span.inner[-1].error is None]
            threw = [span.error is not None and bool(span.inner) == (side == "after") for span in passes]
            numbers = ["*"] if all(threw) else [str(at) for at, yes in enumerate(threw, 1) if yes]
            failures += [f"{event}#{number}" for number in numbers]
        return failures

    def _retry(self, models: list[Span]) -> schema.BootRetry | None:
        """Boot's settings, where the defaults would not make the same attempts."""
        retry = schema.BootRetry()
        for model in models if not self.stream else ():
            *retried, last = _statuses(model)
            retry.on_http_codes = sorted({*retry.on_http_codes, *(int(s) for s in retried if s[:1] == "4")})
            gave_up = model.error is not None and (last[:1] in ("", "5") or last in retried)
            if gave_up or len(retried) >= retry.max_attempts:
                retry.max_attempts = len(retried) + 1
        return None if retry == schema.BootRetry() else retry

    def _steps(self, model: Span) -> list[Step]:
        *retried, last = _statuses(model)
        return [*map(self._failure, retried), self._reply(model) if last == "200" else self._failure(last)]

    def _failure(self, status: str) -> Step:
        if status[:1] in ("4", "5"):
            return Step(status=int(status))
        # A scripted stream that breaks has sent its headers, so silence stands for no response.
        return Step(stall=2 * _READ_TIMEOUT) if self.stream else Step(end="reset")

    def _reply(self, model: Span) -> Step:
        if calls := self._calls(model):
            return Step(tool_calls=[ScriptedCall(name=name) for name in calls])
        if model.error is None:
            if model.value or (model.tokens is None and self.stream):
                finish = None if model.value in ("STOP", None) else (model.value or "").lower()
                return Step(reply=ANSWER[:2] if finish else ANSWER, finish=finish)
            if "empty-answer" in self.subjects:
                return Step(raw=["[DONE]" if self.stream else '{"choices":[]}'])
            return Step(reply=ANSWER[:2], end="close")
        if "finish-unknown" in self.subjects:
            return Step(reply=ANSWER[:2], finish="insufficient_system_resource")
        if "connection-reset" in self.subjects:
            return Step(stall=1, keep_alive=True, end="reset")
        if "malformed-answer" in self.subjects:
            return Step(raw=['{"choices":['])
        return Step(reply=ANSWER[:2], end="reset")

    def _calls(self, model: Span) -> list[str]:
        """A round's tools follow it in the steps. On a stream, perhaps only the next round shows them."""
        tools = []
        for span in self.spans[next(at for at, one in enumerate(self.spans) if one is model) + 1 :]:
            if span.role in ("model", "advisor"):
                break
            if span.role == "tool":
                tools.append(span)
        last = not any(span.role == "model" and span.start > model.start for span in self.spans)
        unknown = "unknown-tool" in self.subjects and (
            last or (not tools and (model.value == "TOOL_CALLS" or model.error == "IllegalStateException"))
        )
        failed = last and "tool-failed" in self.subjects
        if not tools and not unknown and (failed or (asked_for_tools(model) and not last)):
            tools = [
                Span("", "", 0, 0, "tool", "failing" if failed else "lookup", error="" if failed else None)
            ]
        for tool in tools:
            stand_in = schema.Tool(throws="unchecked") if tool.value == "text" else schema.Tool(result="done")
            self.tools[word(tool.name)] = stand_in if tool.error is None else schema.Tool(throws="checked")
        names = [word(tool.name) for tool in tools]
        if unknown:
            names.append(word(self.subjects["unknown-tool"] or "no_such_tool"))
        elif last and tools and model.error is None and self.request.outcome == "ok":
            for name in names:
                self.tools[name].return_direct = True
        return names


def _statuses(model: Span) -> list[str]:
    """Of each attempt; empty where no response came. Without HTTP spans, the message may quote one."""
    if statuses := [span.name for span in model.inner if span.role == "http"]:
        return statuses
    inside = any(span.error is not None for span in model.inner)
    return ["200" if model.error is None or inside else quoted_status(model)]


def word(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name) or "unnamed"
