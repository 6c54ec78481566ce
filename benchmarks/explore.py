"""`lifecycle explore` on a six-advisor chain with tools: one worker beside two, and memory as the runs grow.

python benchmarks/explore.py
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

SETUP = """
tools: {weather: {result: sunny}, refund: {result: paid}}
client:
  system: Be brief.
  tools: [weather, refund]
  advisors:
    - {kind: tool-loop, history: false}
    - {kind: memory}
    - {kind: safeguard, words: [secret]}
    - {kind: logger}
    - {kind: retry, order: 10}
    - {kind: edit, name: retrieval, order: 20, append_user: " [retrieved text]"}
"""


def measure(folder, *options):
    """The result, wall seconds, CPU seconds of all processes, and the peak MB of the largest."""
    command = [sys.executable, "-m", "lifecycle", "explore", "lab.yaml", "--json", *map(str, options)]
    cpu, peak, start = {}, 0, time.perf_counter()
    with (folder / "out.json").open("wb") as out:
        process = psutil.Popen(command, cwd=folder, stdout=out)
        while True:
            with suppress(psutil.Error):
                for one in (process, *process.children(recursive=True)):
                    cpu[one.pid] = sum(one.cpu_times()[:2])
                    peak = max(peak, one.memory_info().rss)
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                process.wait(0.1)
                break
    wall = time.perf_counter() - start
    result = json.loads((folder / "out.json").read_bytes())
    print(
        f"{' '.join(map(str, options)):24} {result['runs']:6,} runs  {len(result['findings'])} findings"
        f"  {wall:5.1f} s  {sum(cpu.values()):5.1f} s CPU  {result['runs'] / wall:5.0f} runs/s"
        f"  {peak / 1e6:.0f} MB"
    )
    return result, wall, peak


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "lab.yaml").write_text(SETUP, encoding="utf-8")
        rounds = [(measure(folder, "--jobs", 1), measure(folder, "--jobs", 2)) for _ in range(3)]
        (one, _, _), (two, _, small) = rounds[0]
        more, _, large = measure(folder, "--jobs", 2, "--orders", 120)
    gain = statistics.median(alone[1] / together[1] for alone, together in rounds)
    print(f"Two workers: {gain:.2f} times the rate of one. Same output: {one == two}.")
    print(f"{more['runs'] / two['runs']:.1f} times the runs take {large / small:.2f} times the memory.")


if __name__ == "__main__":
    main()
