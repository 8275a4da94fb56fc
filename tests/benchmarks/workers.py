"""Time `learning_curve` of `orbit_minimax` with one worker and with two, and print a table."""

import subprocess
import sys
from pathlib import Path
from statistics import median

RUNS = 3


def seconds(n_jobs, orbits):
    """In a new Python, so that the time includes starting the workers."""
    program = f"import workloads; print(workloads.curve({n_jobs}, {orbits})[0])"
    here = Path(__file__).parent
    return float(subprocess.check_output([sys.executable, "-c", program], cwd=here))


if __name__ == "__main__":
    print("| Orbits | One worker | Two workers | Times faster |\n|---|---|---|---|")
    for orbits in (7, 9):
        runs = [(seconds(1, orbits), seconds(2, orbits)) for _ in range(RUNS)]
        one, two = map(median, zip(*runs, strict=True))
        print(f"| {orbits} | {one:.1f} s | {two:.1f} s | {one / two:.2f} |", flush=True)
