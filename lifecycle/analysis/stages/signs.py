"""Tests on a turn that the maps use as evidence. They read the history, so they hold on either engine."""

from itertools import pairwise

from lifecycle.analysis.runs import TurnRun
from lifecycle.analysis.stages.entry import Test
from lifecycle.core.events import Sorted
from lifecycle.core.messages import Messages
from lifecycle.lab import schema
from lifecycle.lab.directions import context_of


def on(mode: str, test: Test) -> Test:
    return lambda t: t.log.turn.mode == mode and test(t)


def in_order(*events: str) -> Test:
    """The turn has these events in this order, perhaps among others. A leading dot matches any advisor."""

    def test(t: TurnRun) -> bool:
        seen = iter(t.record["events"])
        return all(any(name == e or (e[0] == "." and name.endswith(e)) for name in seen) for e in events)

    return test


def leaves(anomaly: str) -> Test:
    return lambda t: anomaly in t.record["anomalies"]


def _sent(t: TurnRun) -> Messages:
    return t.log.exchanges[0].request.messages if t.log.exchanges else ()


def _chain(t: TurnRun) -> list[tuple[str, int]]:
    return [advisor for chain in t.log.all(Sorted)[:1] for advisor in chain.advisors]


def _marks(t: TurnRun, side: str) -> list[str]:
    return [name.removesuffix(side) for name in t.record["events"] if name.endswith(side)]


def _has(t: TurnRun, kind: type) -> bool:
    return any(isinstance(advisor, kind) for advisor in t.log.lab.advisors_of(t.log.turn))


def stored_answer(t: TurnRun) -> bool:
    return any(message.is_answer for _, message in t.log.written)


def answered(t: TurnRun) -> object:
    return t.record["outcome"] == "ok" and t.log.exchanges and t.record["text"]


def nothing_runs_unread(t: TurnRun) -> object:
    return t.log.turn.reads == 0 and t.log.lab.client.advisors and not t.record["events"]


def runtime_text_wins(t: TurnRun) -> object:
    default, given = t.log.lab.client.system, t.log.turn.system
    texts = [message.text for message in _sent(t)]
    return default and given and texts and default not in texts


def lists_append(t: TurnRun) -> object:
    lab, turn = t.log.lab, t.log.turn
    return lab.client.advisors and turn.advisors and len(_chain(t)) == len(lab.advisors_of(turn)) + 1


def maps_merge(t: TurnRun) -> object:
    default, given = t.log.lab.client.context, context_of(t.log.turn)
    return default.keys() & given and any(e.request.context == default | given for e in t.log.entered[:1])


def client_options_dropped(t: TurnRun) -> object:
    default, given = t.log.lab.client.options, t.log.turn.options
    if not (default and given and t.log.exchanges):
        return False
    sent = t.log.exchanges[0].request.options
    values = (
        (getattr(default, key), getattr(given, key), sent.get(key))
        for key in schema.OptionValues.__struct_fields__
    )
    return any(theirs is None and ours not in (None, used) for ours, theirs, used in values)


def messages_in_order(t: TurnRun) -> object:
    turn, sent = t.log.turn, _sent(t)
    return (
        turn.messages
        and len(sent) == len(turn.messages) + 2
        and (sent[0].role, sent[-1].text) == ("system", turn.user)
    )


def braces_sent_as_typed(t: TurnRun) -> object:
    text = t.log.turn.user or ""
    return "{" in text and any(message.text == text for message in _sent(t))


def sorted_by_order(t: TurnRun) -> object:
    return len(_chain(t)) > 2 and all(outer[1] < inner[1] for outer, inner in pairwise(_chain(t)))


def tie_goes_to_the_last(t: TurnRun) -> object:
    registered = [advisor.label for advisor in t.log.lab.advisors_of(t.log.turn)]
    return any(
        outer in registered
        and inner in registered
        and order == other
        and registered.index(outer) > registered.index(inner)
        for (outer, order), (inner, other) in pairwise(_chain(t))
    )


def history_goes_in_front(t: TurnRun) -> object:
    return any(
        read.messages and _sent(t)[-1 - len(read.messages) : -1] == read.messages
        for read in t.log.done("memory.read")
    )


def window_is_full(t: TurnRun) -> object:
    before = sum(map(len, t.log.started.memory.values()))
    return before + len(t.log.written) > sum(map(len, t.log.ended.memory.values())) == t.log.lab.memory.window


def stores_the_aggregate(t: TurnRun) -> object:
    wholes = [reply.text for reply in t.log.exchanges if len(reply.chunks) > 1]
    return answered(t) and any(message.text in wholes for _, message in t.log.written)


def afters_in_reverse(t: TurnRun) -> object:
    return len(_marks(t, ".after")) > 1 and _marks(t, ".before") == _marks(t, ".after")[::-1]


def after_never_runs(t: TurnRun) -> object:
    return answered(t) and _has(t, schema.Probe) and _marks(t, ".before") and not _marks(t, ".after")


def short_circuited(t: TurnRun) -> object:
    return _has(t, schema.ShortCircuit) and t.record["text"] and not t.log.exchanges


def exception_skips_after(t: TurnRun) -> object:
    return t.record["error"] and len(_marks(t, ".before")) > 1 and not _marks(t, ".after")


def exception_wrapped(t: TurnRun) -> object:
    return [failure.message for failure in t.log.ended.error[:1]] == ["Stream processing failed"]


def one_call_many_requests(t: TurnRun) -> object:
    return len(t.log.exchanges) > 1 and sum(e.advisor == t.log.turn.mode for e in t.log.entered) == 1


def model_defaults_fill_in(t: TurnRun) -> object:
    log = t.log
    return (
        log.entered
        and log.exchanges
        and log.exchanges[0].request.options.keys() - log.entered[-1].request.options.keys()
    )


def reasoning_not_sent_back(t: TurnRun) -> object:
    return any(
        first.reasoning and first.calls and not any(message.reasoning for message in second.request.messages)
        for first, second in pairwise(t.log.exchanges)
    )


def reasoning_stored(t: TurnRun) -> object:
    return any(message.reasoning for _, message in t.log.written)


def reasoning_dropped(t: TurnRun) -> object:
    thought = any(exchange.reasoning for exchange in t.log.exchanges)
    return thought and stored_answer(t) and not reasoning_stored(t)


def retries_run_out(t: TurnRun) -> object:
    stock = t.record["error"] and t.record["waits"] and not t.log.lab.model.retry
    failed = all(exchange.status != 200 and (exchange.status or 500) >= 500 for exchange in t.log.exchanges)
    return stock and failed and {"n": len(t.log.exchanges), "minutes": round(sum(t.record["waits"]) / 60)}


def server_error_not_retried(t: TurnRun) -> object:
    return t.record["error"] and [(exchange.status or 0) // 100 for exchange in t.log.exchanges] == [5]


def waits_without_limit(t: TurnRun) -> object:
    return answered(t) and t.record["stalled"] >= 240 and not t.log.lab.model.read_timeout


def close_is_success(t: TurnRun) -> object:
    return answered(t) and t.log.exchanges[-1].finish is None


def cut_answer_looks_whole(t: TurnRun) -> object:
    return answered(t) and t.log.exchanges[-1].finish == "length"


def model_runs_tools(t: TurnRun) -> object:
    return t.record["tool_runs"] and one_call_many_requests(t)


def tools_hidden_from_memory(t: TurnRun) -> object:
    return model_runs_tools(t) and t.log.written and not any(m.calls or m.results for _, m in t.log.written)


def tool_loop_around_memory(t: TurnRun) -> object:
    return _has(t, schema.ToolLoop) and any(message.results for _, message in t.log.written)


def chain_used_up(t: TurnRun) -> object:
    return t.log.turn.reads > 1 and "Advisors available to execute" in (t.record["message"] or "")


def instruction_added_last(t: TurnRun) -> object:
    asked = [message.text for _, message in t.log.written if message.role == "user"]
    return t.log.turn.view != "content" and asked and _sent(t) and _sent(t)[-1].text != asked[-1]


def bad_entity_stored(t: TurnRun) -> object:
    return t.log.turn.view != "content" and t.record["error"] and stored_answer(t)


def cancel_leaves_half(t: TurnRun) -> object:
    return t.record["outcome"] == "cancelled" and leaves("half-turn")(t)


def cancel_loses_whole_answer(t: TurnRun) -> object:
    return t.record["outcome"] == "cancelled" and leaves("answer-lost")(t)


def slow_consumer(t: TurnRun) -> object:
    return t.log.turn.read_delay and t.findings


def reasoning_demanded(t: TurnRun) -> object:
    return any(exchange.rule for exchange in t.log.exchanges[1:]) and leaves("reasoning-lost")(t)


def thread_local_lost(t: TurnRun) -> object:
    context = t.record["context"]
    return t.log.turn.thread_local and context is not None and t.log.turn.thread_local not in context.values()
