"""`python -m benchmarks [NAME...]`. Each prints ratios from one run, so they hold on any machine."""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    names = sys.argv[1:] or [path.stem for path in sorted(Path(__file__).parent.glob("[!_]*.py"))]
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        # A process each, because the peers instrument libraries globally.
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    sys.exit(f"Did not finish: {', '.join(failed)}" if failed else 0)
