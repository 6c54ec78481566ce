"""The same fault on both frameworks, and what each leaves. The two labs differ only in `framework`."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.analysis import scenes as s
from lifecycle.analysis.faults import FAULTS, Fault
from lifecycle.analysis.matrix import Cell, cell_lab, run_cell
from lifecycle.chain.advisor_chain import Mode
from lifecycle.core.text import Text
from lifecycle.engines import Engine
from lifecycle.lab import schema
from lifecycle.lab.files import LabFile, generated
from lifecycle.lab.frameworks import FRAMEWORKS
from lifecycle.lab.schema import Framework, Lab, Step

# Memory, a guard and a tool, with every default of each framework.
SETUP = Lab(
    tools={"weather": schema.Tool(result="sunny")},
    client=schema.Client(tools=["weather"], advisors=[schema.Memory(), schema.Safeguard(words=["password"])]),
)

ASPECTS = {
    "outcome": Text("what the caller gets", "调用方得到的结果"),
    "requests": Text("requests made", "发出的请求数"),
    "memory": Text("what memory holds", "记忆里留下的内容"),
    "next": Text("the next turn", "下一轮"),
    "anomalies": Text("anomalies", "异常后果"),
}


class Row(Struct, frozen=True):
    # The scenario's number, such as "8a". None for the other faults of the catalogue.
    scenario: str | None
    fault: Fault
    mode: Mode
    cells: dict[Framework, Cell]

    @property
    def differs(self) -> list[str] | None:
        """The keys of ASPECTS in which the frameworks part. None if either did not run."""
        if any(cell.status != "ran" for cell in self.cells.values()):
            return None
        first, second = map(_aspects, self.cells.values())
        return [name for name in ASPECTS if first[name] != second[name]]


def _aspects(cell: Cell) -> dict[str, Any]:
    """Exception classes are left out: they always differ."""
    assert cell.run
    _, faulty, following = (turn.record for turn in cell.run.turns)
    stored = [message for messages in faulty["memory"].values() for message in messages]
    return {
        "outcome": (faulty["outcome"], "endless-tool-loop" in faulty["anomalies"]),
        "requests": len(faulty["requests"]),
        "memory": stored,
        "next": (following["outcome"], following["text"]),
        "anomalies": cell.anomalies,
    }


def _typed(reply: str) -> s.Injection:
    asks = s.per_framework(s.sets(view="entity"), langchain4j=s.sets(returns="person"))
    return s.both(asks, s.replies(Step(reply=reply)))


_ANN = '{"name": "Ann", "age": 30}'
_OWN = [
    Fault(
        "three-server-errors",
        "provider",
        Text("Three 503s, then an answer", "三次 503，随后正常"),
        s.replies(Step(status=503, times=3)),
    ),
    Fault(
        "typed-call",
        "none",
        Text("A typed call, then a plain turn", "类型化调用之后的普通一轮"),
        _typed(_ANN),
    ),
    Fault(
        "extra-field",
        "provider",
        Text("An object comes with an extra field", "返回的对象多了一个字段"),
        _typed(_ANN.replace("}", ', "city": "Oslo"}')),
    ),
    Fault(
        "prose-before-json",
        "provider",
        Text("Prose comes before an object's JSON", "对象的 JSON 之前有一段散文"),
        _typed(f"Here it is: {_ANN}"),
    ),
]

# Twelve scenarios that the two frameworks' sources say should end differently. Two have two parts.
SCENARIOS: dict[str, tuple[str, Mode]] = {
    "1": ("braces-in-question", "call"),
    "2": ("rate-limited", "call"),
    "3": ("three-server-errors", "call"),
    "4": ("stream-broken", "stream"),
    "5": ("malformed-answer", "stream"),
    "6": ("empty-answer", "call"),
    "7": ("typed-call", "call"),
    "8a": ("extra-field", "call"),
    "8b": ("prose-before-json", "call"),
    "9": ("unknown-tool", "call"),
    "10a": ("tool-error-checked", "call"),
    "10b": ("wrong-argument-type", "call"),
    "11": ("endless-tool-loop", "call"),
    "12": ("guard-refusal", "call"),
}


def compare(engine: Engine) -> list[Row]:
    """The scenarios, then every other fault of the catalogue that reaches both frameworks."""
    rows = [
        Row(scenario, fault, mode, {name: run_cell(_setup(name), fault, mode, engine) for name in FRAMEWORKS})
        for scenario, fault, mode in _plan()
    ]
    return [
        row for row in rows if row.scenario or all(c.status != "not-applicable" for c in row.cells.values())
    ]


def compared_labs(framework: Framework) -> Iterator[LabFile]:
    """One framework's side of the comparison, to confirm on its jars."""
    return (lab for _, fault, mode in _plan() if (lab := cell_lab(_setup(framework), fault, mode)))


def _plan() -> Iterator[tuple[str | None, Fault, Mode]]:
    known = FAULTS | {fault.name: fault for fault in _OWN}
    yield from ((number, known[name], mode) for number, (name, mode) in SCENARIOS.items())
    for name, fault in FAULTS.items():
        yield from ((None, fault, mode) for mode in fault.modes if (name, mode) not in SCENARIOS.values())


def _setup(framework: Framework) -> LabFile:
    return generated(replace(SETUP, framework=framework), f"side-by-side-{framework}")
