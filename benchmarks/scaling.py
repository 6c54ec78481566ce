"""Each command and the API at a usual size and at ten times it. No ratio should be far above 10."""

import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import lifecycle

MEMORY = {"kind": "memory"}


def lab(turns=2, advisors=1, chunks=3, history=0):
    """As JSON, which is YAML too."""
    messages = [{role: f"{role} {at}"} for at in range(history // 2) for role in ("user", "assistant")]
    probes = [{"kind": "probe", "name": f"p{at}", "order": at} for at in range(advisors)]
    reply = [f"word{at} " for at in range(chunks)]
    return json.dumps(
        {
            "memory": {"window": history + 20, "initial": {"a": messages}},
            "client": {"advisors": [MEMORY, *probes]},
            "turns": [
                {
                    "user": f"Q{at}",
                    "conversation": "a",
                    "mode": ("call", "stream")[at % 2],
                    "provider": [{"reply": reply}],
                }
                for at in range(turns)
            ],
        }
    )


SIZES = {"turns": 200, "advisors": 4, "chunks": 2000, "history": 1000}


def through_api(text, engine):
    def once():
        start = time.process_time()
        assert lifecycle.run_lab(lifecycle.parse(text), engine).verdict == "unchecked"
        return time.process_time() - start

    seconds = min(once() for _ in range(3))
    tracemalloc.start()
    once()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def through_cli(folder, *arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "lifecycle", *arguments]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def show(name, small, large, more=""):
    print(f"{name:44} {small:7.3f} s  {large:7.3f} s  x{large / small:4.1f}  {more}", flush=True)


def main():
    print(f"{'':44}   usual    10 times")
    with lifecycle.open_engine() as engine:
        for key, size in SIZES.items():
            (small, light), (large, heavy) = (through_api(lab(**{key: n}), engine) for n in (size, 10 * size))
            show(f"API, {size:,} {key}", small, large, f"memory x{heavy / light:.1f}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def compare(title, command, *options):
            show(title, *(through_cli(folder, command, target, *options) for target in targets))

        targets = ["small.yaml", "large.yaml"]
        for key, size in SIZES.items():
            for target, n in zip(targets, (size, 10 * size), strict=True):
                (folder / target).write_text(lab(**{key: n}))
            compare(f"run, {size:,} {key}", "run")
            compare(f"run --json, {size:,} {key}", "run", "--json")
            compare(f"map, {size:,} {key}", "map")
            if key in ("advisors", "history"):
                compare(f"matrix, {size:,} {key}", "matrix")
        targets = ["few", "many"]
        for target, count in zip(targets, (100, 1000), strict=True):
            (folder / target).mkdir()
            for at in range(count):
                (folder / target / f"{at}.yaml").write_text(lab(chunks=1 + at % 9).replace("Q", f"Q{at}."))
        compare("run, 100 labs", "run")
        compare("report, 100 labs", "report")


if __name__ == "__main__":
    main()
