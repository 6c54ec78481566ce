"""The record of a turn: the one projection of a history that expectations and users read."""

from typing import Any

import msgspec

from lifecycle.aiservices.formats import INSTRUCTIONS
from lifecycle.core import events as ev
from lifecycle.core.messages import Messages
from lifecycle.lab.history import TurnLog

Record = dict[str, Any]


def record_of(log: TurnLog, anomalies: list[str]) -> Record:
    """Everything but the spans."""
    ended, response = log.ended, log.response
    record = {
        "outcome": ended.outcome,
        "text": ended.text,
        "value": ended.value,
        "error": ended.error[0].type if ended.error else None,
        "message": " <- ".join(failure.message for failure in ended.error) if ended.error else None,
        "events": [site.name for site in log.all(ev.Site) if not isinstance(site, ev.StoreOp)],
        "requests": [plain_request(exchange.request) for exchange in log.exchanges],
        "waits": [_number(wait.seconds) for wait in log.all(ev.Waited)],
        "stalled": _number(sum(exchange.stalled for exchange in log.exchanges)),
        "memory": plain_memory(ended.memory),
        "anomalies": anomalies,
        "finish": response.finish if response else None,
        "usage": msgspec.structs.asdict(response.usage) if response else None,
        "context": response.context if response else None,
        "observed": [
            {
                "advisor": mark.name.removesuffix(".before"),
                **plain_request(mark.seen),
                "context": mark.seen.context,
            }
            for mark in log.all(ev.Mark)
            if mark.seen
        ],
        "tool_runs": [
            {"name": run.name.removeprefix("tool."), "input": run.input, "context": run.context}
            for run in log.all(ev.ToolRan)
        ],
    }
    return _as_ai_service(record, log) if log.lab.framework == "langchain4j" else record


def _as_ai_service(record: Record, log: TurnLog) -> Record:
    """Adds the callbacks, names each format instruction in place of quoting it, and writes no null text."""
    sent = [request["messages"] for request in record["requests"]]
    for messages in (*sent, *record["memory"].values()):
        for message in messages:
            if "assistant" in message:
                message["assistant"] = message["assistant"] or ""
            elif "\n" in message.get("user", ""):
                text = reworded(message["user"], log.history.wording)
                for name, instruction in INSTRUCTIONS.items():
                    if text.endswith(instruction):
                        message.update(user=text.removesuffix(instruction), format=name)
    return record | {"callbacks": log.ended.callbacks}


def plain_request(request: ev.RequestView) -> Record:
    return {"messages": plain_messages(request.messages), **request.options}


def plain_memory(memory: ev.Conversations) -> dict[str, list[Record]]:
    return {conversation: plain_messages(memory[conversation]) for conversation in sorted(memory)}


def plain_messages(messages: Messages) -> list[Record]:
    plain: list[Record] = []
    for message in messages:
        if message.role == "tool":
            plain += [{"tool": result.text} for result in message.results] or [{"tool": None}]
            continue
        entry: Record = {message.role: message.text}
        if message.calls:
            entry["tool_calls"] = [call.name for call in message.calls]
        if message.reasoning:
            entry["reasoning"] = message.reasoning
        plain.append(entry)
    return plain


def reworded(value: Any, wording: dict[str, str]) -> Any:
    """Put the twin's words in place of the framework's own sentences, which are never compared."""
    if not wording:
        return value
    if isinstance(value, str):
        for theirs in sorted(wording, key=len, reverse=True):
            value = value.replace(theirs, wording[theirs])
    elif isinstance(value, list):
        return [reworded(item, wording) for item in value]
    elif isinstance(value, dict):
        return {key: reworded(item, wording) for key, item in value.items()}
    return value


def _number(seconds: float) -> float:
    return int(seconds) if seconds == int(seconds) else round(seconds, 3)
