"""Tests on a turn that only LangChain4j's map uses. Like those in signs.py, they read the history."""

from lifecycle.analysis.runs import TurnRun
from lifecycle.analysis.stages.entry import Test
from lifecycle.analysis.stages.signs import answered, in_order, stored_answer
from lifecycle.lab.record import Record


def throws(error: str) -> Test:
    return lambda t: t.record["error"] == error


def _sent(t: TurnRun) -> list[Record]:
    return [message for request in t.record["requests"] for message in request["messages"]]


def _callbacks(t: TurnRun) -> list[str]:
    return [kind for callback in t.record["callbacks"] for kind in callback]


def argument_is_the_message(t: TurnRun) -> object:
    return answered(t) and _sent(t) == [{"user": t.log.turn.user}]


def variables_fill_in(t: TurnRun) -> object:
    values = t.log.turn.user_params.values()
    return values and _sent(t) and all(value in _sent(t)[-1].get("user", "") for value in values)


def typed_braces_throw(t: TurnRun) -> object:
    turn = t.log.turn
    return "{{" in (turn.user or "") and not turn.user_params and throws("IllegalArgumentException")(t)


def refusal_stores_nothing(t: TurnRun) -> object:
    return throws("InputGuardrailException")(t) and not t.log.written


def instruction_added(t: TurnRun) -> object:
    return _sent(t) and _sent(t)[-1].get("format") == t.log.turn.returns


def instruction_resent(t: TurnRun) -> object:
    return t.log.turn.returns == "string" and any("format" in message for message in _sent(t))


def system_moves(t: TurnRun) -> object:
    return any("system" in message for sent in t.record["requests"] for message in sent["messages"][1:])


def unstarted_stream_stores(t: TurnRun) -> object:
    return t.log.turn.reads == 0 and t.log.written


def reasoning_sent_back(t: TurnRun) -> object:
    return any("reasoning" in message for message in _sent(t))


def attempts_run_out(t: TurnRun) -> object:
    failed = t.log.exchanges and all((exchange.status or 0) >= 500 for exchange in t.log.exchanges)
    return failed and t.record["waits"] and {"n": len(t.log.exchanges)}


def rate_limit_retried(t: TurnRun) -> object:
    return answered(t) and t.log.exchanges[0].status == 429


def times_out(t: TurnRun) -> object:
    stock = throws("TimeoutException")(t) and t.record["stalled"] and not t.log.lab.model.read_timeout
    return stock and {"seconds": round(t.log.exchanges[0].stalled)}


def completes_after_error(t: TurnRun) -> object:
    return _callbacks(t)[-2:] == ["error", "complete"]


def stored_before_checks(t: TurnRun) -> object:
    return in_order("http", "memory.write", ".check")(t)


def evicted_mid_call(t: TurnRun) -> object:
    return any(all("user" not in m for m in request["messages"]) for request in t.record["requests"][1:])


def tool_traffic_stored(t: TurnRun) -> object:
    return any(message.results for _, message in t.log.written)


def rounds_limited(t: TurnRun) -> object:
    stopped = throws("RuntimeException")(t) and len(t.record["tool_runs"]) == t.log.lab.client.max_round_trips
    return stopped and {"n": t.log.lab.client.max_round_trips}


def asked_again(t: TurnRun) -> object:
    return in_order("http", ".check", "http")(t)


def bad_answer_stored(t: TurnRun) -> object:
    return throws("OutputParsingException")(t) and stored_answer(t)


def cut_answer_parsed(t: TurnRun) -> object:
    return t.log.turn.returns != "string" and t.record["value"] and t.log.exchanges[-1].finish == "length"


def cancel_is_silent(t: TurnRun) -> object:
    return t.record["outcome"] == "cancelled" and set(_callbacks(t)) == {"token"} and not stored_answer(t)
