"""The twin beside the JVM harness: labs a second when warm, and one lab from the command line.

python benchmarks/engines.py
"""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import get_args

from lifecycle.analysis.matrix import cell_labs
from lifecycle.analysis.random_labs import random_labs
from lifecycle.core.errors import Aborted, Skipped
from lifecycle.engines.jvm.engine import Jvm
from lifecycle.engines.twin.engine import Twin
from lifecycle.lab.files import bundled_setups, parse
from lifecycle.lab.schema import Framework

TWO_TURNS = """
client: {system: Be brief., advisors: [{kind: memory}, {kind: probe}]}
turns:
  - {user: Hello, conversation: a, provider: [{reply: Hi}]}
  - {user: Again, conversation: a, mode: stream, provider: [{reply: [Hi, " once", " more"]}]}
"""


def really_waits(lab):
    """The JVM sits out a timeout and a slow consumer. Such labs would flatter the twin."""
    return any(
        turn.read_delay or any(step.stall or step.end == "hang" for step in turn.provider)
        for turn in lab.turns
    )


def runs(engine, lab):
    with suppress(Skipped, Aborted):
        return bool(engine.run(lab))


def rate(engine, labs):
    """Labs a second with all spans read out: the best of three passes, after one to warm up."""
    times = []
    for _ in range(4):
        start = time.perf_counter()
        for lab in labs:
            history = engine.run(lab)
            for turn in range(len(lab.turns)):
                history.spans(turn)
        times.append(time.perf_counter() - start)
    return len(labs) / min(times[1:])


def from_the_command_line(engine, lab):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        command = [sys.executable, "-m", "lifecycle", "run", lab, "--engine", engine]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main():
    loads = {"spring-ai, two turns": [parse(TWO_TURNS).lab] * 300}
    for framework in get_args(Framework):
        loads[f"{framework}, random"] = [file.lab for file in random_labs(300, 7, framework)]
        loads[f"{framework}, matrix"] = [file.lab for file in cell_labs(bundled_setups(framework))][::3]
    with closing(Twin()) as twin, closing(Jvm(paced=False)) as jvm:
        for name, every in loads.items():
            labs = [lab for lab in every if not really_waits(lab) and runs(twin, lab)]
            ours, theirs = rate(twin, labs), rate(jvm, labs)
            print(f"{name:22} twin {ours:5.0f} labs/s, warm JVM {theirs:4.0f}: {ours / theirs:4.1f} times")
    with tempfile.TemporaryDirectory() as folder:
        (lab := Path(folder, "lab.yaml")).write_text(TWO_TURNS)
        ours, theirs = from_the_command_line("twin", lab), from_the_command_line("jvm", lab)
    print(f"{'one lab, cold':22} twin {ours:.2f} s, JVM {theirs:.2f} s: {theirs / ours:.1f} times")


if __name__ == "__main__":
    main()
