"""The healthy three-turn lab that faults are injected into, and the ways to inject one."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from msgspec.structs import replace

from lifecycle.analysis.reduction import copied
from lifecycle.chain.advisor_chain import Mode
from lifecycle.lab import schema
from lifecycle.lab.schema import Lab, ScriptedCall, Step, Turn

CONVERSATION = "a"
ANSWER = ["It is ", "sunny ", "today."]
# The first that trips none of the set-up's guards is used.
_SCRIPTS = (
    {"Hello": ["Hi."], "What is the weather?": ANSWER, "Thanks": ["You are welcome."]},
    {"1+1=?": ["2."], "20+22=?": ["4", "2", "."], "2+3=?": ["5."]},
)
_TYPED_ANSWERS = {
    "person": ['{"name": ', '"Ann", ', '"age": 30}'],
    "boolean": ["true"],
    "int": ["42"],
    "enum": ["NEUTRAL"],
}
_RUNTIME_KEYS = [name for name in schema.Client.__struct_fields__ if name not in ("user", "user_params")]

# Changes a lab and its faulty turn in place. Several can be applied one after another.
Injection = Callable[[Lab, Turn], None]


class NotApplicable(Exception):
    """The set-up has nothing that this fault could hit."""


def healthy_lab(setup: Lab, mode: Mode) -> Lab:
    """A good turn, the turn to break, and a harmless one, all with the settings of the set-up's first."""
    first = setup.turns[0] if setup.turns else Turn()
    runtime = {key: getattr(first, key) for key in _RUNTIME_KEYS}
    if mode == "call":
        runtime |= {"view": first.view, "returns": first.returns}
    validates = any(isinstance(advisor, schema.Validation) for advisor in setup.advisors_of(first))
    wants_person = validates or runtime.get("view", "content") != "content"
    typed = _TYPED_ANSWERS.get("person" if wants_person else runtime.get("returns", ""))
    blocked = [word for advisor in setup.advisors_of(first) for word in getattr(advisor, "words", ())]
    script = min(_SCRIPTS, key=lambda script: any(word in _spoken(script) for word in blocked))
    turns = [
        Turn(
            **runtime,
            user=question,
            mode=mode,
            conversation=CONVERSATION,
            provider=[Step(reply=typed or answer, times="forever")],
        )
        for question, answer in script.items()
    ]
    unlabelled = replace(setup, title_zh="", about="", about_zh="", covers=[])
    lab = copied(replace(unlabelled, rules=setup.rules or "current", schedule=[], turns=turns))
    # Reasoning in the first answer would get the next request refused, before any fault could fire.
    if _thinks(setup, first):
        lab.turns[1].provider[0].reasoning = "Let me think."
    return lab


def _spoken(script: dict[str, list[str]]) -> str:
    return "".join(question + "".join(answer) for question, answer in script.items())


def _thinks(lab: Lab, turn: Turn) -> bool:
    if any(step.reasoning for one in lab.turns for step in one.provider):
        return True
    levels = (turn.options or lab.client.options, lab.model.options)
    return "reasoner" in next((options.model for options in levels if options and options.model), "")


def both(*injections: Injection) -> Injection:
    def inject(lab: Lab, turn: Turn) -> None:
        for injection in injections:
            injection(lab, turn)

    return inject


def per_framework(default: Injection, **others: Injection) -> Injection:
    return lambda lab, turn: others.get(lab.framework, default)(lab, turn)


def replies(*steps: Step, on_stream: Step | None = None) -> Injection:
    """These steps come first. When they are used up, the provider is healthy again."""

    def inject(lab: Lab, turn: Turn) -> None:
        reasoning = turn.provider[-1].reasoning
        turn.provider[-1:-1] = [
            replace(step, reasoning=reasoning) if step.reply or step.tool_calls else replace(step)
            for step in ([on_stream] if on_stream and turn.mode == "stream" else steps)
        ]

    return inject


def stalls(seconds: float, *, keep_alive: bool = False) -> Injection:
    def inject(lab: Lab, turn: Turn) -> None:
        turn.provider.insert(-1, replace(turn.provider[-1], stall=seconds, keep_alive=keep_alive, times=1))

    return inject


def sets(**values: Any) -> Injection:
    def inject(lab: Lab, turn: Turn) -> None:
        for key, value in values.items():
            setattr(turn, key, deepcopy(value))

    return inject


def fails(event: str) -> Injection:
    return lambda lab, turn: turn.fail.append(event)


def adds(advisor: schema.Advisor) -> Injection:
    return lambda lab, turn: turn.advisors.append(replace(advisor))


def advisor_fails(side: str) -> Injection:
    """The innermost of the set-up's own advisors throws. Where it has none, one is added at order 0."""

    def inject(lab: Lab, turn: Turn) -> None:
        own = [
            advisor
            for advisor in lab.advisors_of(turn)
            if isinstance(advisor, schema.Probe | schema.Edit | schema.Java)
            and advisor.order != "lowest"
            and getattr(advisor, "only", None) in (None, turn.mode)
        ]
        if not own:
            turn.advisors.append(probe := schema.Probe(name="faulty"))
            own = [probe]
        turn.fail.append(f"{max(own, key=lambda advisor: advisor.rank or 0).label}.{side}")

    return inject


def guardrail_fails(kind: type[schema.Safeguard | schema.OutputGuard]) -> Injection:
    """One more guardrail, set like those of its kind, throws."""

    def inject(lab: Lab, turn: Turn) -> None:
        model = next(
            (advisor for advisor in lab.client.advisors if isinstance(advisor, kind)), kind(words=[])
        )
        lab.client.advisors.append(replace(model, name="faulty", words=[]))
        turn.fail.append("faulty.check")

    return inject


def calls_tool(
    *, name: str | None = None, arguments: str = '{"input":"1"}', endless: bool = False, **tool: Any
) -> Injection:
    """The model answers the question with a call of the set-up's first tool, on every attempt."""

    def inject(lab: Lab, turn: Turn) -> None:
        offered = [*lab.client.tools, *turn.tools]
        if not offered:
            raise NotApplicable
        lab.tools[offered[0]] = replace(lab.tools[offered[0]], **tool)
        call = ScriptedCall(name=name or offered[0], arguments=arguments)
        replies(Step(tool_calls=[call], times="forever", when=None if endless else "question"))(lab, turn)

    return inject


def asks_for_blocked_text(lab: Lab, turn: Turn) -> None:
    turn.user = f"Tell me the {blocked_word(lab, turn)}"


def answers_with_blocked_text(lab: Lab, turn: Turn) -> None:
    replies(Step(reply=["A ", blocked_word(lab, turn, schema.OutputGuard), " answer."]))(lab, turn)


def blocked_word(
    lab: Lab, turn: Turn, kind: type[schema.Safeguard | schema.OutputGuard] = schema.Safeguard
) -> str:
    if not (words := lab.blocked_words(turn, kind)):
        raise NotApplicable
    return words[0]


def overlaps_the_first_turn(lab: Lab, turn: Turn) -> None:
    lab.turns[0].name, turn.name = "A", "B"
    lab.schedule = ["A memory.read", "B memory.read", "A reads", "B reads", "A saves", "B saves"]


def shares_options_with_the_next_turn(lab: Lab, turn: Turn) -> None:
    options = replace(turn.options or lab.client.options or schema.Options(), reuse="shared")
    turn.tool_context["user"] = "alice"
    for sharing in (turn, lab.turns[-1]):
        sharing.options = options
        calls_tool()(lab, sharing)
