"""What a request's spans show, what follows from them, and what they cannot tell."""

import re
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator

from lifecycle.analysis.traces.requests import (
    TOOL_ERROR,
    Certainty,
    Finding,
    LooseTools,
    Request,
    requests_in,
)
from lifecycle.analysis.traces.spans import Span
from lifecycle.core.events import TERMINALS

MAX_CONVERSATIONS = 100_000  # with a half turn that has not been sent yet

GUARD = "SafeGuardAdvisor"
# These store the question going in and the answer coming out, and undo nothing.
MEMORIES = ("MessageChatMemoryAdvisor", "PromptChatMemoryAdvisor", "VectorStoreChatMemoryAdvisor")
UNKNOWN_TOOL = "No ToolCallback found for tool name: "

# Spring AI's own advisors that neither throw nor answer by themselves, and those that only never answer.
_HARMLESS = (GUARD, "SimpleLoggerAdvisor")
_ALWAYS_GO_ON = (
    *MEMORIES, *TERMINALS, "SimpleLoggerAdvisor", "Tool Calling Advisor", "QuestionAnswerAdvisor",
    "RetrievalAugmentationAdvisor", "Structured Output Validation Advisor",
)  # fmt: skip
_GUARD_LIKE = re.compile("guard|moderat|safety|sensitive|block", re.IGNORECASE)
_RETRIED = ("TransientAiException", "ResourceAccessException")
_ILLEGAL_STATE = "IllegalStateException"
_CHAIN_USED_UP = "Advisors available to execute"
_STATUS = re.compile(r"(?:HTTP )?([1-5]\d\d) ")
_FINISHES = {"LENGTH": "finish-length", "CONTENT_FILTER": "finish-filtered"}
_UNREADABLE = ("RestClientException", "RuntimeException", "NullPointerException")


class Diagnoser:
    """Takes traces in order of time, because a half turn does its harm in the conversation's next request."""

    def __init__(self, loose: LooseTools) -> None:
        self.loose = loose
        self._half_turns: OrderedDict[str | None, tuple[str, int]] = OrderedDict()

    def trace(self, trace_id: str, spans: Iterable[Span]) -> Iterator[Request]:
        return map(self.request, requests_in(trace_id, spans, self.loose))

    def request(self, request: Request) -> Request:
        case = _Case(request)
        if case.remembers and request.mode:
            conversation, root = request.conversation, request.root
            earlier = self._half_turns.get(conversation)
            if earlier and case.models and earlier[1] <= root.start:
                case.find("half-turn-sent-later", "inferred", self._half_turns.pop(conversation)[0])
            if case.half_turn:
                self._half_turns[conversation] = (request.trace_id, root.end)
                if len(self._half_turns) > MAX_CONVERSATIONS:
                    self._half_turns.popitem(last=False)
        request.findings, request.unknown = list(case.findings.values()), list(case.unknown)
        return request


def quoted_status(model: Span) -> str:
    """The HTTP status at the start of the error's message, if there is one."""
    quoted = _STATUS.match(model.message)
    return quoted[1] if quoted else ""


def asked_for_tools(model: Span) -> bool:
    """On a stream, a round shows the last round's finish reason, and holds the next."""
    return model.value == "TOOL_CALLS" or any(span.role == "model" for span in model.inner)


class _Case:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.findings: dict[tuple[str, str], Finding] = {}
        self.unknown: dict[str, None] = {}
        self.models: list[Span] = []
        self.unanswered: list[Span] = []  # spans that are OK, and gave no answer to store
        self.cancelled = self.half_turn = False
        self.stream = request.mode != "call"  # a bare model's span does not say
        memories = []
        for _, span in request.steps:
            role = span.role
            if role == "advisor":
                if span.name in MEMORIES:
                    memories.append(span)
                if span.error is not None or len(span.inner) != 1:
                    self._advisor(span)
            elif role == "model":
                self.models.append(span)
                self._model(span)
            elif role == "tool":
                self._tool(span)
        self.remembers = bool(memories)
        self._whole()
        if memories:
            self._memory(memories)

    def find(self, name: str, certainty: Certainty, subject: str = "") -> None:
        self.findings.setdefault((name, subject), Finding(name, certainty, subject))

    def _model(self, model: Span) -> None:
        attempts = [span for span in model.inner if span.role == "http"]
        if not attempts:
            self.unknown["no-http"] = None
        if model.error is None:
            if len(attempts) > 1:
                self.find("hidden-retries", "seen", attempts[0].name)
            self._answer(model)
        elif not any(span.error is not None and span.role != "http" for span in model.inner):
            self._model_failed(model, attempts)

    def _answer(self, model: Span) -> None:
        if model.tokens is None and self.stream:
            # A cancelled span has status OK. Only the lack of a response tells it from a finished one.
            self.cancelled = True
            self.unanswered.append(model)
        elif model.value is None or (not model.value and not self.stream):
            self.find("empty-answer", "inferred")
            self.unanswered.append(model)
        elif not model.value:
            self.find("no-finish-reason", "seen")
        elif name := _FINISHES.get(model.value):
            self.find(name, "seen")

    def _model_failed(self, model: Span, attempts: list[Span]) -> None:
        status = attempts[-1].name if attempts else quoted_status(model)
        if model.message.startswith(UNKNOWN_TOOL):
            self.find("unknown-tool", "seen", model.message.removeprefix(UNKNOWN_TOOL))
        elif model.error == TOOL_ERROR:
            self.find("tool-failed", "seen")
        elif status == "200" and self.stream and model.error == _ILLEGAL_STATE and not model.message:
            self.find("unknown-tool", "inferred")
        elif status == "200" and model.error in _UNREADABLE:
            self.find(model.thrower or "malformed-answer", "seen" if model.thrower else "inferred")
        elif status == "200" and self.stream:
            self.find("stream-broken", "seen")
        else:
            self.find("provider-error", "seen", status)
        if len(attempts) > 1:
            # The last attempt may have failed in a way that is not retried, with attempts to spare.
            spent = model.error in _RETRIED or status == attempts[0].name or not "200" <= status < "500"
            self.find("retries-exhausted" if spent else "hidden-retries", "seen", attempts[0].name)
        elif not attempts and model.error in _RETRIED:
            self.find("retries-exhausted", "inferred", status)

    def _tool(self, tool: Span) -> None:
        if tool.error is not None:
            self.find("tool-failed", "seen", tool.name)
        elif tool.value == "text":
            self.find("tool-error-swallowed", "inferred", tool.name)
        elif tool.value is None:
            self.unknown["tool-result"] = None
        if not tool.parent:
            self.unknown["tool-owner"] = None

    def _advisor(self, advisor: Span) -> None:
        inner, name = advisor.inner, advisor.name
        if name not in TERMINALS and len(inner) > 1:
            passes = [span for span in inner if span.role == "advisor"]
            if any(span.error is not None for span in passes[:-1]):
                self.find("hidden-retries" if advisor.error is None else "retries-exhausted", "seen", name)
        if advisor.error is None:
            if not inner:
                self._went_no_further(advisor)
        elif inner and inner[-1].error is not None:
            # Mostly it only passes the error on. A retry on the chain that it has used up replaces it.
            if _CHAIN_USED_UP in advisor.message and _CHAIN_USED_UP not in inner[-1].message:
                self.find("error-masked", "seen", name)
        elif advisor.message.startswith(UNKNOWN_TOOL):
            self.find("unknown-tool", "seen", advisor.message.removeprefix(UNKNOWN_TOOL))
        elif advisor.error == TOOL_ERROR:
            self.find("tool-failed", "seen")
        elif name in (*TERMINALS, "Tool Calling Advisor") and inner:
            if not advisor.message and advisor.error == _ILLEGAL_STATE:
                self.find("unknown-tool", "inferred")
        elif name in TERMINALS or self.request.partial:
            pass
        elif inner:
            self.find("advisor-threw-after", "seen", name)
        else:
            self.find("advisor-threw-before", *self._thrower(advisor))

    def _thrower(self, advisor: Span) -> tuple[Certainty, str]:
        """An advisor that throws from `adviseStream` itself has no span: the one outside it looks guilty."""
        chain = self.request.chain
        following = chain[chain.index(advisor.name) + 1 :] if advisor.name in chain else ()
        if not self.stream or not following or following[0] in TERMINALS or advisor.thrower == advisor.name:
            return "seen", advisor.name
        if advisor.thrower == following[0]:
            return "seen", following[0]
        if advisor.name in _HARMLESS or (advisor.thrower and advisor.name in MEMORIES):
            return "inferred", following[0]
        return "inferred" if advisor.thrower else "seen", advisor.name

    def _went_no_further(self, advisor: Span) -> None:
        request = self.request
        if self.stream and (request.abandoned or request.root.error is not None):
            self.cancelled = True
            self.unanswered.append(advisor)
        elif request.partial or advisor.name in _ALWAYS_GO_ON:
            request.partial = True
        elif advisor.name == GUARD or _GUARD_LIKE.search(advisor.name):
            self.find("guard-refusal", "seen" if advisor.name == GUARD else "inferred", advisor.name)
            self.unknown["refusal-cause"] = None
        else:
            self.find("short-circuit", "seen", advisor.name)

    def _whole(self) -> None:
        request = self.request
        root, chain = request.root, request.chain
        if root.role == "client" and not root.inner:
            if root.error is None:
                request.partial = True
            elif _CHAIN_USED_UP in root.message or (root.error == _ILLEGAL_STATE and not root.message):
                self.find("second-read", "inferred")
            elif self.stream and chain and chain[0] not in TERMINALS:
                self.find("advisor-threw-before", "inferred", chain[0])
        if root.error is not None:
            request.outcome = "error"
            if not any(name not in ("hidden-retries", "tool-error-swallowed") for name, _ in self.findings):
                self.find("request-failed", "seen", root.error)
        elif self.cancelled and not any(name == "advisor-threw-after" for name, _ in self.findings):
            request.outcome = "cancelled"
            self.find("stream-cancelled", "seen" if request.abandoned else "inferred")
        if self.models and root.name in chain and chain[-1] != root.name:
            # One that is listed after the terminal still runs in a copy of the chain, which flips ties.
            ran = Counter(span.name for _, span in request.steps if span.role == "advisor")
            for name in chain[chain.index(root.name) + 1 :]:
                if ran[name] < chain.count(name) and not request.partial:
                    self.find("advisor-never-ran", "seen", name)
        rounds = len(self.models) > 1 and any(map(asked_for_tools, self.models))
        if rounds and not any(span.role == "tool" for _, span in request.steps):
            self.unknown["no-tools"] = None
        if request.partial:
            self.unknown["missing-spans"] = None
        elif root.role != "client":
            self.unknown["no-client"] = None

    def _memory(self, memories: list[Span]) -> None:
        request = self.request
        # One that called nothing failed in its read or its first write, so it stored nothing.
        blamed = [subject for name, subject in self.findings if name == "advisor-threw-before"]
        asked = [span for span in memories if span.inner or (blamed and span.name not in blamed)]
        if asked and (asked[-1].error is not None or self._no_answer(asked[-1])):
            self.half_turn = True
            self.find("half-turn", "inferred")
            self.unknown["memory"] = None
        retried = any(span.error is not None for span in asked[:-1] if span.name == asked[-1].name)
        # The vector store's advisor has a store of its own. The other two share the application's one.
        stores = [name == MEMORIES[-1] for name in request.chain if name in MEMORIES]
        if len(asked) > 1 and (retried or len(set(stores)) < len(stores)):
            self.find("duplicate-question", "inferred")
            self.unknown["memory"] = None
        elif sum(span.name == asked[0].name for span in asked) > 1:
            self.unknown["memory-in-a-loop"] = None
        if request.mode and request.conversation is None:
            self.find("no-conversation-id", "inferred")
            self.unknown["default-id"] = None

    def _no_answer(self, span: Span) -> bool:
        """Its last pass brought back nothing, or only a tool call that then failed."""
        last = self.unanswered[-1] if self.unanswered else None
        failed = self.request.root.error is not None
        while (last or failed) and span is not last:
            if span.role == "model" and span.value == "TOOL_CALLS":
                return failed
            if not span.inner:
                return False
            span = span.inner[-1]
        return span is last
