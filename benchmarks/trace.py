"""`lifecycle trace` beside `json.loads` alone, on a file of lines made from the recordings.

python benchmarks/trace.py [MEGABYTES]
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RECORDINGS = Path(__file__).parent.parent / "tests" / "traces"
LOADS = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
VARYING = re.compile(
    r'(?<=[Ii]d":")[0-9a-f]{8}|(?<=Nano":")\d{10}|(?<=timestamp":)\d{10}'
    r'|(?<=":")(?:c-1|[0-9a-f]{8}(?=-))'
)


def write(path, megabytes, names="*.jsonl", scattered=False):
    """Copies with ids, times and conversations of their own. Scattered, a line holds spans of 100 traces."""
    recordings = [file.read_text("utf-8").strip() + "\n" for file in sorted(RECORDINGS.glob(names))]
    pieces = [(VARYING.split(text), VARYING.findall(text)) for text in recordings]
    chance, copy, pool = random.Random(1), 0, []
    with path.open("w", encoding="utf-8") as file:
        while file.tell() < megabytes * 10**6:
            copy += 1
            fixed, varying = pieces[copy % len(pieces)]
            new = [_varied(old, copy) for old in varying]
            text = "".join(a + b for a, b in zip(fixed, [*new, ""], strict=True))
            if not scattered:
                file.write(text)
                continue
            for line in text.splitlines():
                pool += re.split(r',(?={"resource":)', line[len('{"resourceSpans":[') : -2])
            if len(pool) > 10_000:
                chance.shuffle(pool)
                while pool:
                    file.write('{"resourceSpans":[' + ",".join(pool[-100:]) + "]}\n")
                    del pool[-100:]


def _varied(old, copy):
    if old == "c-1":
        return f"c-{copy}"
    return str(int(old) + copy * 1000) if len(old) == 10 else f"{(int(old, 16) + copy) % 2**32:08x}"


def timed(command):
    """Seconds of wall clock, the best of three, and peak megabytes where the system reports them."""
    times, peak = [], None
    for _ in range(3):
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            if hasattr(os, "wait4"):
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
                peak = usage.ru_maxrss / (10**6 if sys.platform == "darwin" else 10**3)
        assert process.returncode in (0, 1)
        times.append(time.perf_counter() - start)
    return min(times), peak


def main(megabytes=200):
    lifecycle = [sys.executable, "-m", "lifecycle", "trace"]
    files = {
        "all recordings": {},
        "clean calls only": {"names": "call-clean.jsonl"},
        "all recordings, spans scattered": {"scattered": True},
        "Zipkin": {"names": "*.zipkin.json"},
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "traces.jsonl"
        for name, options in files.items():
            write(path, megabytes, **options)
            baseline, _ = timed([sys.executable, "-c", LOADS, path])
            for flags in ([], ["--json"]):
                seconds, peak = timed([*lifecycle, path, *flags])
                memory = f", {peak:.0f} MB" if peak else ""
                print(
                    f"{' '.join(['trace', *flags])}, {megabytes} MB of {name}: "
                    f"{seconds / baseline:.2f} times json.loads ({seconds:.2f} s{memory})"
                )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
