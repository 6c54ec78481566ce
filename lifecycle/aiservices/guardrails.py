"""Guardrails: one chain before anything is stored, and one after the answer already is."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.aiservices.memory import Memory
from lifecycle.core.errors import JavaError, null_pointer
from lifecycle.core.events import Mark
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Message, Messages, user


class Verdict(Struct, frozen=True, kw_only=True):
    """With nothing set, a pass. A failure is fatal: it ends the chain."""

    failure: str | None = None
    rewrite: str | None = None
    retry: bool = False
    reprompt: str | None = None


class Guardrail(Struct, frozen=True):
    name: str
    check: Callable[[str], Verdict]


def guard_input(guardrails: Sequence[Guardrail], question: Message, scope: Scope) -> Message:
    verdict = _run(guardrails, question.text or "", "Input", scope)
    if verdict.failure:
        raise JavaError("InputGuardrailException", f"The guardrail failed with: {verdict.failure}")
    return question if verdict.rewrite is None else user(verdict.rewrite)


def guard_output(
    guardrails: Sequence[Guardrail],
    attempts: int,
    first: Message,
    memory: Memory | None,
    ask: Callable[[Messages], Message],
    scope: Scope,
) -> Message:
    """`maxRetries` counts attempts. No retry is stored, so memory keeps the answer that was rejected."""
    answer = first
    while (verdict := _run(guardrails, answer.text or "", "Output", scope)).failure:
        attempts -= 1
        if attempts <= 0 or not (verdict.retry or verdict.reprompt):
            raise JavaError("OutputGuardrailException", f"The guardrail failed with: {verdict.failure}")
        # With no memory, the reprompt goes out alone and a plain retry has nothing to send.
        history = memory.messages(scope) if memory else ()
        answer = ask((*history, user(verdict.reprompt)) if verdict.reprompt else history)
    if first.text is None:
        # `rewriteResult` compares the two texts even when there was no retry.
        raise null_pointer('"originalText"')
    return replace(first, text=answer.text)


def _run(guardrails: Sequence[Guardrail], text: str, side: str, parent: Scope) -> Verdict:
    """Each guardrail sees the rewrites before it, but only the last verdict counts: a pass undoes them."""
    verdict = Verdict()
    for guardrail in guardrails:
        check = Mark(name=f"{guardrail.name}.check")
        try:
            with parent.open("guardrail", check.name, {"lifecycle.guardrail": side.lower()}, check) as scope:
                verdict = guardrail.check(text)
                said = "failed" if verdict.failure else "passed" if verdict.rewrite is None else "rewrote"
                scope.annotate({"lifecycle.verdict": said})
        except JavaError as error:
            raise JavaError(f"{side}GuardrailException", str(error), error) from None
        if verdict.failure:
            break
        text = text if verdict.rewrite is None else verdict.rewrite
    return verdict
