"""`lifecycle explore`."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from lifecycle.analysis.explorer import Bounds, explore
from lifecycle.cli.common import ClasspathOption, EngineOption, JsonOption, JunitOption, LangOption, progress
from lifecycle.core.errors import InputError
from lifecycle.engines import open_engine
from lifecycle.lab.files import load
from lifecycle.views import findings
from lifecycle.views.output import is_ours, print_json, print_lines, write_files


def command(
    lab: Annotated[Path, Argument(metavar="LAB", help="A lab file that holds your set-up.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Save each finding's lab, and the drop-in classes it names.")
    ] = None,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, max=60, help="Worker processes.  [default: one a core]")
    ] = None,
    orders: Annotated[int, Option(min=1, max=10_000, help="Advisor orders to try. 1 is yours alone.")] = 30,
    schedules: Annotated[int, Option(min=0, help="Schedules of two overlapping turns, in each mode.")] = 100,
    pairs: Annotated[bool, Option(help="Try faults in pairs too.")] = True,
    engine: EngineOption = "twin",
    classpath: ClasspathOption = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show every way and every remedy.")] = False,
    json: JsonOption = False,
    junit: JunitOption = None,
    lang: LangOption = "en",
) -> None:
    """Search a set-up for anomalies, shrink each to a small lab, and try remedies. Findings give exit 1."""
    setup = load(lab)
    if out and out.exists() and not out.is_dir():
        raise InputError(f"{out}: this is a file. Name a folder for --out.")
    with ExitStack() as stack:
        executor = stack.enter_context(_workers(jobs or min(os.cpu_count() or 1, 60)))
        jars = stack.enter_context(open_engine("jvm", classpath=classpath)) if engine == "jvm" else None
        bounds = Bounds(pairs=pairs, orders=orders, schedules=schedules)
        found = explore(setup, executor=executor, bounds=bounds, confirm_on=jars, progress=progress)
    if out:
        write_files(files := findings.as_files(found, out))
        # An earlier search's findings would read as if they were still there.
        for old in out.glob("[0-9]*.yaml"):
            if (
                old not in files
                and old.is_file()
                and is_ours(old)
                and findings.HEADER.encode() in old.read_bytes()
            ):
                old.unlink()
    if junit:
        from lifecycle.views.junit import Case, to_xml

        cases = [Case(one.anomaly, one.lab.title, "failed", [one.lab.about]) for one in found.findings]
        cases += [Case(setup.name, mode, "failed", [error]) for mode, error in found.failing.items()]
        write_files({junit: to_xml(cases or [Case(setup.name, "explore", "passed", [])])})
    if json:
        print_json(findings.as_json(found, lang))
    else:
        print_lines(findings.lines(found, lang, folder=out, verbose=verbose))
    raise Exit(1 if found.findings or found.failing else 0)


@contextmanager
def _workers(jobs: int) -> Iterator[Executor | None]:
    if jobs == 1:
        yield None
        return
    # Forked workers need no imports. That is safe on Linux, while this process has no other thread.
    context = get_context("fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _start_worker, gc.get_threshold())
    try:
        # Ctrl-C is for this process, which ends the workers. They inherit deafness to it from their start.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        for _ in range(jobs):
            pool.submit(int)  # a pool starts no worker until it has work
        signal.signal(signal.SIGINT, handler)
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(*thresholds: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows passes on no such setting
    gc.set_threshold(*thresholds)
    gc.freeze()  # collecting what was inherited would copy its pages
