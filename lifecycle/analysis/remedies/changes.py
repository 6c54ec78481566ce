"""The edits that remedies make. Each changes a copy of a lab in place, or leaves it as it is."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from lifecycle.analysis.ordering import rank
from lifecycle.analysis.scenes import CONVERSATION
from lifecycle.chain.advisor_chain import HIGHEST, LOWEST
from lifecycle.lab import schema
from lifecycle.lab.schema import Advisor, Lab

Change = Callable[[Lab], None]
Kinds = type[Advisor] | tuple[type[Advisor], ...]

STOCK_MEMORY = (schema.Memory, schema.PromptMemory)
MEMORY = (*STOCK_MEMORY, schema.TurnMemory)


def _of(lab: Lab, kinds: Kinds) -> list[Advisor]:
    return [advisor for advisor in lab.all_advisors() if isinstance(advisor, kinds)]


def all_of(*changes: Change) -> Change:
    def change(lab: Lab) -> None:
        for one in changes:
            one(lab)

    return change


def configure(kinds: Kinds, **values: Any) -> Change:
    def change(lab: Lab) -> None:
        for advisor in _of(lab, kinds):
            for key, value in values.items():
                setattr(advisor, key, value)

    return change


def add(advisor: Advisor) -> Change:
    def change(lab: Lab) -> None:
        if not _of(lab, type(advisor)):
            lab.client.advisors.append(replace(advisor))

    return change


def remove(kinds: Kinds) -> Change:
    def change(lab: Lab) -> None:
        for side in (lab.client, *lab.turns):
            side.advisors = [advisor for advisor in side.advisors if not isinstance(advisor, kinds)]

    return change


def move(kinds: Kinds, step: int, anchors: Kinds) -> Change:
    """Put these advisors just outside the anchors (step -1) or just inside them (step 1)."""

    def change(lab: Lab) -> None:
        for anchor in _of(lab, anchors):
            for advisor in _of(lab, kinds):
                if (rank(advisor) - rank(anchor)) * step > 0:
                    continue
                if not HIGHEST <= rank(anchor) + step < LOWEST:
                    anchor.order = rank(anchor) - step
                advisor.order = rank(anchor) + step

    return change


def swap_in_turn_memory(lab: Lab) -> None:
    stock = _of(lab, STOCK_MEMORY)
    if not stock:
        return
    # It keeps the stock advisor's place, unless its own default order passes nothing but the tool loop.
    old, new = rank(stock[0]), rank(schema.TurnMemory())
    others = [rank(one) for one in lab.all_advisors() if not isinstance(one, (*MEMORY, schema.ToolLoop))]
    passes = any(min(old, new) <= other <= max(old, new) for other in others)
    for side in (lab.client, *lab.turns):
        side.advisors = [
            schema.TurnMemory(order=old if passes else None) if isinstance(one, STOCK_MEMORY) else one
            for one in side.advisors
        ]
    # Memory no longer carries the tool rounds, so the loop has to.
    configure(schema.ToolLoop, history=True)(lab)


def memory_outside_the_loop(lab: Lab) -> None:
    if _of(lab, MEMORY):
        all_of(move(MEMORY, -1, schema.ToolLoop), configure(schema.ToolLoop, history=True))(lab)


def register_memory_once(lab: Lab) -> None:
    for turn in lab.turns:
        for extra in [one for one in lab.advisors_of(turn) if isinstance(one, MEMORY)][1:]:
            for side in (lab.client, turn):
                side.advisors = [advisor for advisor in side.advisors if advisor is not extra]


def above_the_terminal(lab: Lab) -> None:
    for advisor in lab.all_advisors():
        if advisor.rank == LOWEST:
            advisor.order = LOWEST - 1


def rewriting_guards_last(lab: Lab) -> None:
    lab.client.advisors.sort(key=lambda advisor: bool(getattr(advisor, "rewrite", None)))


def retry_rate_limits(lab: Lab) -> None:
    retry = lab.model.retry = lab.model.retry or schema.BootRetry()
    retry.on_http_codes = sorted({*retry.on_http_codes, 429})


def retry_less(lab: Lab) -> None:
    lab.model.retry = replace(lab.model.retry or schema.BootRetry(), max_attempts=3)


def time_out(lab: Lab) -> None:
    lab.model.read_timeout = min(lab.model.read_timeout or 60, 60)


def keep_thinking(lab: Lab) -> None:
    lab.model.return_thinking = lab.model.send_thinking = True


def pass_an_id(lab: Lab) -> None:
    for turn in lab.turns:
        turn.conversation = turn.conversation or CONVERSATION


def read_once(lab: Lab) -> None:
    for turn in lab.turns:
        turn.reads = min(turn.reads, 1)


def fresh_options(lab: Lab) -> None:
    for turn in lab.turns:
        turn.options = turn.options and replace(turn.options, reuse=None)


def one_turn_at_a_time(lab: Lab) -> None:
    lab.schedule = []


def share_the_store(lab: Lab) -> None:
    lab.memory.shared = True
