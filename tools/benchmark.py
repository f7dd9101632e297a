"""CPU time and peak memory of a cold single-process check of the corpus, beside pyflakes in the same run.

    python -m tools.benchmark FOLDER [--rounds N]
"""
from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tools.corpus import packages


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str]) -> Cost:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2 ** 20 if sys.platform == "darwin" else 2 ** 10))


def show(name: str, ours: Cost, peer: Cost) -> None:
    print(f"| {name} | {peer.seconds:.1f} s | {ours.seconds:.1f} s | {ours.seconds / peer.seconds:.2f} "
          f"| {peer.megabytes:.0f} MB | {ours.megabytes:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=1, help="take the fastest of this many runs of each")
    options = parser.parse_args()
    print("| Package | pyflakes | tf-lint | Ratio | pyflakes peak | tf-lint peak |\n|---|---|---|---|---|---|")
    rows = []
    for package in packages(options.folder):
        commands = package.command("--jobs", "1"), [sys.executable, "-m", "pyflakes", str(package.folder)]
        rounds = [[measure(command) for command in commands] for _ in range(options.rounds)]
        rows.append([min(costs) for costs in zip(*rounds)])
        show(package.folder.name, *rows[-1])
    show(
        "All",
        *(Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs)) for costs in zip(*rows)),
    )


if __name__ == "__main__":
    main()
