"""Lab runs on the terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text as Styled

from lifecycle.analysis.runs import LabRun
from lifecycle.core.text import Lang, Text
from lifecycle.lab.files import to_yaml
from lifecycle.views import phrases, story
from lifecycle.views.output import styled

_NO_TURNS = Text(
    "This lab has no turns. `lifecycle matrix` and `explore` write their own.",
    "这个实验没有任何轮次。`lifecycle matrix` 和 `explore` 会自己生成轮次。",
)
_STYLES = {"good": "green", "bad": "red", "warn": "yellow", "quiet": "dim", "": ""}
_VERDICTS = {
    "passed": "green",
    "failed": "bold red",
    "broken": "bold red",
    "skipped": "yellow",
    "unchecked": "cyan",
}


def verdict_line(run: LabRun, lang: Lang) -> Styled:
    verdict = phrases.STATES[run.verdict](lang).ljust(9 if lang == "en" else 0)
    named = phrases.title(run.file, lang)
    return styled(
        (verdict, _VERDICTS[run.verdict]), " ", run.file.name, "  ", (named * (named != run.file.name), "dim")
    )


def details(run: LabRun, lang: Lang) -> Iterator[Styled]:
    yield styled((phrases.title(run.file, lang), "bold"))
    if about := phrases.about(run.file, lang):
        yield styled(about)
    for turn in run.turns:
        yield styled()
        yield styled((story.heading(turn.log, lang), "bold reverse"))
        for section in story.sections(turn, lang):
            yield styled("  ", (section.heading(lang), "bold"))
            for line in section.lines:
                note = f"  {line.note}" if line.note else ""
                yield styled("  " * (line.depth + 2), (line.text, _STYLES[line.tone]), (note, "dim"))
    yield styled()


def complaints(run: LabRun, lang: Lang) -> Iterator[str]:
    """Why the lab did not pass: each with its file and line, and expected above actual."""
    yield from run.problems
    for turn in run.turns:
        for mismatch in turn.mismatches:
            place = run.file.where(("turns", turn.log.index, "expect", *mismatch.path))
            key = " ".join(str(part + 1 if isinstance(part, int) else part) for part in mismatch.path)
            yield Text("{place}: turn {n}, {key}", "{place}：第 {n} 轮，{key}")(
                lang, place=place, n=turn.log.index + 1, key=key
            )
            yield from side_by_side(mismatch.expected, mismatch.actual, lang)


def side_by_side(expected: object, actual: object, lang: Lang) -> Iterator[str]:
    for label, value in ((Text("expected:", "期望："), expected), (Text("actual:  ", "实际："), actual)):
        yield f"  {label(lang)} {phrases.clipped(to_yaml(value, one_line=True), 2000)}"


def run_lines(run: LabRun, lang: Lang, *, verbose: bool = False) -> list[Styled]:
    told: Iterable[Styled] = details(run, lang) if verbose and run.turns else ()
    if verbose and not run.file.lab.turns:
        told = [styled(_NO_TURNS(lang))]
    return [*told, verdict_line(run, lang), *(styled("  ", line) for line in complaints(run, lang))]


def tally(runs: Sequence[LabRun], lang: Lang) -> str:
    counts: Counter[str] = Counter(run.verdict for run in runs)
    return ", ".join(f"{counts[name]} {phrases.STATES[name](lang)}" for name in _VERDICTS if name in counts)
