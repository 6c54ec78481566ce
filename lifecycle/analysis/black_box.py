"""The matrix of an application seen from outside. What cannot be seen is null or unknown, never a pass."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from lifecycle.analysis.anomalies import ANOMALIES, Finding, answers, chain, memory, requests
from lifecycle.analysis.faults import Fault
from lifecycle.analysis.matrix import Cell, Status, cell_lab, reached, setup_name
from lifecycle.analysis.runs import LabRun, TurnRun, judge
from lifecycle.chain.advisor_chain import Mode
from lifecycle.core.errors import Aborted, Skipped
from lifecycle.engines.app.engine import App, OutOfTime
from lifecycle.engines.app.inference import OutsideHistory
from lifecycle.lab import schema
from lifecycle.lab.files import LabFile, generated

_SEEN = ("outcome", "text", "message", "requests", "memory", "anomalies")
# An anomaly that is in neither list is unknown, so a new one is never passed by mistake.
_ON_THE_WIRE = (
    answers.silent_failure,
    requests.unpaired_tool_message,
    requests.reasoning_lost,
    chain.tool_repeated,
    chain.endless_tool_loop,
)
_IN_MEMORY = (
    memory.half_turn,
    memory.duplicate_question,
    memory.no_conversation_id,
    answers.fragment_stored,
    answers.answer_lost,
    requests.poisoned_history,
)


def app_cells(app: App, name: str, work: Iterable[tuple[Fault, Mode]]) -> Iterator[Cell]:
    """All cells are queued at once, and come out in order."""
    queued = []
    for fault, mode in work:
        setup = generated(_setup(app, mode), name)
        file = cell_lab(setup, fault, mode)
        queued.append(
            (
                fault,
                Cell(fault.name, mode, setup_name(setup), "unreachable"),
                file and (file, app.start(file.lab)),
            )
        )
    for fault, cell, started in queued:
        yield _finished(cell, fault, *started) if started else cell


def _setup(app: App, mode: Mode) -> schema.Lab:
    """As much of the application's set-up as we know."""
    given = app.description
    tools = {given.tool.name: schema.Tool()} if given.tool else {}
    guards: list[schema.Advisor] = [schema.Safeguard(words=[given.blocked])] if given.blocked else []
    return schema.Lab(
        model=schema.Model(options=schema.OptionValues(model=app.habits[mode].model)),
        tools=tools,
        client=schema.Client(tools=list(tools), advisors=guards),
    )


def _finished(cell: Cell, fault: Fault, file: LabFile, result: Callable[[], OutsideHistory]) -> Cell:
    try:
        history = result()
    except Skipped:
        return cell
    except Aborted as reason:
        status: Status = "timed-out" if isinstance(reason, OutOfTime) else "broken"
        stopped = LabRun(file, App.name, "broken", problems=[f"{file.name}: {reason}"])
        return replace(cell, status=status, run=stopped)
    run = judge(file, history, App.name)
    # From outside, a memory fault is an id, and that has always been sent.
    if fault.site != "memory" and not reached(fault, run):
        return replace(cell, status="not-applicable")
    run = replace(run, turns=[_limited(turn, history) for turn in run.turns])
    return replace(cell, status="broken" if run.verdict == "broken" else "ran", run=run)


def _limited(turn: TurnRun, history: OutsideHistory) -> TurnRun:
    log = turn.log
    sight = history.sights[log.index]
    revealed = sight.revealed
    decided = {anomaly.name for anomaly in (*_ON_THE_WIRE, *(_IN_MEMORY if revealed else ()))}
    if log.lab.client.advisors:
        decided.add(requests.guard_bypassed.name)
    found = turn.findings
    if log.ended.cancelled:
        # The provider finished, but we cannot tell whether the application was still listening.
        decided.discard(answers.answer_lost.name)
        found = [finding for finding in found if finding.name != answers.answer_lost.name]
    if log.index == len(log.lab.turns) - 1 and not log.exchanges and history.control_passed:
        # The harmless turn was stopped short of the provider, in this conversation alone.
        found = [*found, Finding(requests.poisoned_history.name, (log.started, log.ended))]
    names = [finding.name for finding in found]
    record = {key: value if key in _SEEN else None for key, value in turn.record.items()} | {
        "memory": turn.record["memory"] if revealed else None,
        "anomalies": names,
        "unknown": [name for name in ANOMALIES if name not in decided and name not in names],
        "status": sight.status,
        "seconds": int(sight.seconds),
        "spans": None,
    }
    return replace(turn, record=record, findings=found)
