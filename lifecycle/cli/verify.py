"""`lifecycle verify`."""

from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer
from typer import Argument, Option

from lifecycle.cli.common import DatabaseOption, JsonOption, JunitOption, LangOption, progress
from lifecycle.core.errors import InputError
from lifecycle.core.text import Lang, Text
from lifecycle.lab import files
from lifecycle.lab.schema import Database, Framework
from lifecycle.views.output import console, print_json, print_lines, sealed, styled, write_files

if TYPE_CHECKING:
    from lifecycle.analysis.verify import Comparison

MAX_SHRUNK = 20
_GROUPS = {
    "labs": Text("Labs", "实验"),
    "matrix": Text("Matrix", "故障矩阵"),
    "random": Text("Random labs", "随机实验"),
}
_COUNTS = Text(
    "{group}: {agree} agree, {differ} differ, {skipped} skipped",
    "{group}：{agree} 个一致，{differ} 个不一致，{skipped} 个跳过",
)
_DIFFERS = Text("differs", "不一致")
_SKIPPED = Text("skipped", "跳过")
_SAVED = Text("saved as", "已保存为")


def command(
    paths: Annotated[
        list[Path] | None, Argument(help="Lab files or folders. Default: the bundled labs and the matrix.")
    ] = None,
    random: Annotated[int, Option(min=0, max=100_000, metavar="N", help="Add N random labs.")] = 0,
    seed: Annotated[int, Option(help="The same seed gives the same random labs.")] = 0,
    out: Annotated[Path, Option(help="Where each random difference is saved, shrunk.")] = Path("differences"),
    framework: Annotated[Framework, Option(help="Whose labs, matrix and random labs.")] = "spring-ai",
    database: DatabaseOption = None,
    save: Annotated[
        bool, Option("--save", help="For maintainers: run all frameworks, and rewrite the bundled marks.")
    ] = False,
    json: JsonOption = False,
    junit: JunitOption = None,
    lang: LangOption = "en",
) -> None:
    """Run labs on the twin and on the real jars, and compare the results."""
    from lifecycle.analysis import confirmations
    from lifecycle.analysis.verify import as_test, compare, shrink
    from lifecycle.engines.databases import Databases
    from lifecycle.engines.jvm.engine import Jvm
    from lifecycle.engines.twin.engine import Twin

    if save and paths:
        raise InputError("--save rewrites the marks of all bundled labs. Name no labs with it.")
    groups = _own(paths) if paths else _bundled(get_args(Framework) if save else (framework,))
    saved: dict[str, Path] = {}
    with ExitStack() as stack:
        # Each engine gets scratch schemas of its own.
        ours, theirs = (
            stack.enter_context(closing(Databases(database or (), only_named=save))) for _ in range(2)
        )
        kinds = sorted({server.kind for server in ours.servers})
        if save and set(kinds) != set(get_args(Database)):
            raise InputError("--save needs a --database for PostgreSQL and one for MySQL.")
        twin, jvm = stack.enter_context(closing(Twin(ours))), stack.enter_context(closing(Jvm(theirs)))
        if random:
            from lifecycle.analysis.random_labs import random_labs

            with console(errors=True).status(_GROUPS["random"](lang)):
                groups["random"] = random_labs(random, seed, framework, kinds)
        results = {
            group: [compare(file, twin, jvm) for file in progress(labs, _GROUPS[group](lang))]
            for group, labs in groups.items()
        }
        found = results.get("random", [])
        for at in progress([at for at, one in enumerate(found) if one.differences][:MAX_SHRUNK], "Shrinking"):
            found[at] = small = shrink(found[at], twin, jvm)
            saved[small.jvm.file.name] = path = out / f"{small.jvm.file.digest[:8]}.yaml"
            header = "# The expectations are what the real jars gave.\n"
            write_files({path: sealed(header + files.dump(as_test(small.jvm)))})
    named = [one for group in results if group != "random" for one in results[group]]
    confirmations.remember(one.jvm for one in named)
    if save:
        whole = [one.jvm for one in named if not one.twin.turns or one.jvm.file.lab.memory.database]
        confirmations.save_bundled([one.jvm for one in named], whole)
    report = _report(results, saved)
    print_json(report) if json else _show(report, lang)
    if junit:
        from lifecycle.views.junit import Case, to_xml

        verdicts = {"agree": "passed", "differ": "failed", "skipped": "skipped"}
        cases = [
            Case(
                group,
                one.jvm.file.name,
                verdicts[one.status],
                [difference.place for difference in one.differences],
            )
            for group in results
            for one in results[group]
        ]
        write_files({junit: to_xml(cases)})
    statuses = {one.status for group in results.values() for one in group}
    # A lab that only the jars can run is skipped here, but they must have been able to run it.
    broken = any(one.jvm.verdict == "broken" and not one.jvm.turns for one in named)
    raise typer.Exit(1 if "differ" in statuses or broken else 0 if "agree" in statuses else 2)


def _own(paths: list[Path]) -> dict[str, list[files.LabFile]]:
    """A lab without turns is a set-up, so its matrix is compared."""
    from lifecycle.analysis.matrix import cell_labs

    found = files.find(paths)
    cells = list(cell_labs(file for file in found if not file.lab.turns))
    groups = {"labs": [file for file in found if file.lab.turns], "matrix": cells}
    return {name: labs for name, labs in groups.items() if labs}


def _bundled(frameworks: tuple[Framework, ...]) -> dict[str, list[files.LabFile]]:
    from lifecycle.analysis.matrix import cell_labs
    from lifecycle.analysis.side_by_side import compared_labs

    return {
        "labs": [file for name in frameworks for file in (*files.bundled_labs(name), *compared_labs(name))],
        "matrix": [file for name in frameworks for file in cell_labs(files.bundled_setups(name))],
    }


def _report(results: "dict[str, list[Comparison]]", saved: dict[str, Path]) -> dict[str, Any]:
    every = [one for group in results.values() for one in group]
    return {
        "counts": {
            group: {"agree": 0, "differ": 0, "skipped": 0} | Counter(str(one.status) for one in compared)
            for group, compared in results.items()
        },
        "differences": [
            {"file": name, "saved": str(saved[name]) if name in saved else None, "at": one.differences}
            for one in every
            if one.differences and (name := one.jvm.file.name)
        ],
        "skipped": [
            (one.twin if one.jvm.turns else one.jvm).problems[0] for one in every if one.status == "skipped"
        ],
    }


def _show(report: dict[str, Any], lang: Lang) -> None:
    lines = [styled((f"{_SKIPPED(lang)}  ", "yellow"), why) for why in report["skipped"][:20]]
    if more := report["skipped"][20:]:
        lines.append(styled((f"{_SKIPPED(lang)}  ", "yellow"), f"... +{len(more)} (--json)"))
    for one in report["differences"]:
        kept = f", {_SAVED(lang)} {one['saved']}" if one["saved"] else ""
        lines.append(styled((f"{_DIFFERS(lang)}  ", "red"), one["file"], kept))
        for difference in one["at"][:3]:
            lines.append(styled(f"  {difference.place}"))
            for engine, value in (("twin", difference.twin), ("jvm ", difference.jvm)):
                lines.append(styled(f"    {engine}  {files.to_yaml(value, one_line=True)[:400]}"))
    for group, counts in report["counts"].items():
        line = _COUNTS(lang, group=_GROUPS[group](lang), **counts)
        lines.append(styled((line, "red" if counts["differ"] else "green")))
    print_lines(lines)
