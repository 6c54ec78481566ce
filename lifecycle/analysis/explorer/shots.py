"""What the explorer tries, as plain data that can travel to a worker, and the lab that it stands for."""

import json
from typing import Literal, NamedTuple

from msgspec.structs import replace

from lifecycle.analysis import scenes
from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.ordering import outermost_first, pinned, rank
from lifecycle.analysis.runs import LabRun, run_lab
from lifecycle.chain.advisor_chain import Mode
from lifecycle.engines import Engine
from lifecycle.lab.checks import problems
from lifecycle.lab.files import generated
from lifecycle.lab.schema import Lab, Probe, Step, Turn, as_list

MAX_WINDOW = 20  # sliding a larger window takes more turns and shows nothing new

Kind = Literal[
    "fault",  # `name` is in the fault catalogue
    "event",  # `name` throws, the `nth` time
    "before", "after",  # a probe throws, just inside advisor number `at`; -1 is outside them all
    "reset", "close", "drop",  # the stream breaks or closes after `at` chunks, or loses chunk number `at`
    "cancel",  # after `at` chunks
    "blocked-answer", "blocked-result", "asks-again", "long", "long-with-error",
]  # fmt: skip
When = Literal["question", "tool-result"]


class Shot(NamedTuple):
    """One fault at one site. With `when`, it hits the `nth` request that ends in that kind of message."""

    kind: Kind
    name: str = ""
    at: int = 0
    when: When | None = None
    nth: int = 1

    @property
    def site(self) -> str:
        if self.kind == "fault":
            return FAULTS[self.name].site
        return "provider" if self.when else self.kind


class Scene(NamedTuple):
    """One run. `order` permutes the chain, outermost first. `tool` is called in the first turn."""

    mode: Mode
    tool: str | None = None
    order: tuple[int, ...] | None = None
    shots: tuple[Shot, ...] = ()
    schedule: tuple[str, ...] = ()

    def plus(self, shot: Shot) -> "Scene":
        return self._replace(shots=(*self.shots, shot))


def flattened(setup: Lab) -> Lab:
    """The first turn's advisors and tools move to the client, which makes the same chain."""
    first = setup.turns[0] if setup.turns else Turn()
    client = replace(
        setup.client, advisors=setup.advisors_of(first), tools=[*setup.client.tools, *first.tools]
    )
    # Of the scripts, all that matters is whether the model thinks.
    thinking = [step for turn in setup.turns for step in turn.provider if step.reasoning][:1]
    return replace(
        setup, client=client, turns=[replace(first, advisors=[], tools=[], provider=thinking, expect=None)]
    )


def run_scene(setup: Lab, scene: Scene, engine: Engine) -> LabRun | None:
    lab = lab_of(setup, scene)
    return run_lab(generated(lab, "scene"), engine) if lab else None


def lab_of(setup: Lab, scene: Scene) -> Lab | None:
    """None if the set-up or its framework has nothing that a shot could hit."""
    lab = scenes.healthy_lab(setup, scene.mode)
    client, turn = lab.client, lab.turns[1]
    # A shot names an advisor by its place in the user's own order.
    chain = outermost_first(lab.framework, client.advisors)
    if scene.order:
        client.advisors = pinned(lab.framework, [chain[at] for at in scene.order])
        chain = [client.advisors[scene.order.index(at)] for at in range(len(chain))]
    try:
        if scene.tool:
            # The catalogue's faults hit the first tool.
            client.tools.sort(key=lambda name: name != scene.tool)
            if all(shot.site != "tool" for shot in scene.shots):
                FAULTS["tool-round"].inject(lab, turn)
        for shot in sorted(scene.shots, key=lambda shot: shot.when is not None):
            if shot.when:
                _script(lab, turn, shot)
            elif shot.kind in ("before", "after"):
                # Among equal orders the one listed last is outermost.
                host = chain[shot.at] if shot.at >= 0 else None
                probe = Probe(name=shot.name, order=(rank(host) or None) if host else "highest")
                if all(one.name != shot.name for one in client.advisors):
                    places = (at for at, one in enumerate(client.advisors) if one is host)
                    client.advisors.insert(next(places, len(client.advisors)), probe)
                _fail(turn, f"{shot.name}.{shot.kind}", shot.nth)
            else:
                _inject(lab, turn, shot)
    except scenes.NotApplicable:
        return None
    if scene.schedule:
        FAULTS["overlapping-turns"].inject(lab, turn)
        lab.schedule = list(scene.schedule)
    else:
        del lab.turns[0]  # a good turn before the fault costs time and shows nothing
    return None if any(problems(lab)) else lab


def _fail(turn: Turn, event: str, nth: int) -> None:
    turn.fail.append(event if nth == 1 else f"{event}#{nth}")


def _inject(lab: Lab, turn: Turn, shot: Shot) -> None:
    match shot.kind:
        case "fault":
            FAULTS[shot.name].inject(lab, turn)
        case "event":
            _fail(turn, shot.name, shot.nth)
        case "cancel":
            turn.cancel_after = shot.at
        case "blocked-answer":
            turn.provider[-1].reply = ["It is no ", scenes.blocked_word(lab, turn)]
        case "blocked-result":
            lab.tools[lab.client.tools[0]].result = scenes.blocked_word(lab, turn)
        case "asks-again":
            lab.turns[-1] = replace(lab.turns[-1], user=turn.user, provider=[replace(turn.provider[-1])])
        case _:
            _prolong(lab, with_error=shot.kind == "long-with-error")


def _prolong(lab: Lab, *, with_error: bool) -> None:
    """Go on talking until the window has slid over the faulty turn. An error shifts it by one message."""
    window = lab.memory.window
    lab.memory.window = window = min(window, MAX_WINDOW - window % 2)
    last = lab.turns[-1]
    lab.turns += [replace(last, user=f"Question {number}") for number in range(1, window // 2 + 2)]
    if with_error:
        last.provider = list(last.provider)
        FAULTS["provider-error"].inject(lab, last)


def _script(lab: Lab, turn: Turn, shot: Shot) -> None:
    """Put the shot's steps at its request. The requests before it go as they went without it."""
    steps = list(turn.provider)
    serving = [step for step in steps if step.when in (None, shot.when)]
    usual = next(step for step in serving if step.times == "forever")
    used = sum(step.times for step in serving[: serving.index(usual)] if isinstance(step.times, int))
    if shot.kind == "fault":
        turn.provider = [usual]
        FAULTS[shot.name].inject(lab, turn)
        new = turn.provider[:-1]
    else:
        new = [_damaged(usual, shot)]
    if shot.nth > used + 1:
        new.insert(0, replace(usual, times=shot.nth - used - 1))
    rounds = any(step.tool_calls for step in steps)
    at = next(at for at, step in enumerate(steps) if step is usual)
    turn.provider = [*steps[:at], *(replace(s, when=shot.when if rounds else None) for s in new), *steps[at:]]


def _damaged(step: Step, shot: Shot) -> Step:
    chunks = as_list(step.reply)
    if shot.kind != "drop":
        return Step(reply=chunks[: shot.at], end="reset" if shot.kind == "reset" else "close")
    choices: list[dict[str, object]] = [{"delta": {"content": chunk}} for chunk in chunks]
    choices.append({"delta": {}, "finish_reason": "stop"})
    # A chunk without its id is still JSON, so nothing throws.
    payloads = [
        ({} if at == shot.at else {"id": "1"}) | {"choices": [{"index": 0, **choice}]}
        for at, choice in enumerate(choices, 1)
    ]
    return Step(raw=[*(json.dumps(payload, separators=(",", ":")) for payload in payloads), "[DONE]"])
