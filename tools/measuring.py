"""What a command costs."""
from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterable
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    """CPU time, with that of its children."""
    megabytes: float
    elapsed: float


def measure(command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2 ** 20 if sys.platform == "darwin" else 2 ** 10),
                time.perf_counter() - start)


def total(costs: Iterable[Cost]) -> Cost:
    seconds, megabytes, elapsed = zip(*costs)
    return Cost(sum(seconds), max(megabytes), sum(elapsed))


def show(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def show_heading(*cells: str) -> None:
    print()
    show(*cells)
    print("|---" * len(cells) + "|")
