"""What a command costs."""
from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from typing import NamedTuple

_GLANCE = 0.005


class Cost(NamedTuple):
    seconds: float
    """CPU time, with that of its children."""
    megabytes: float
    elapsed: float


class _Run:
    def __init__(self, command: list[str]) -> None:
        self._command, self._elapsed = command, 0.0
        self._process: subprocess.Popen[bytes] | None = None
        self._errors = tempfile.TemporaryFile()
        self.cost: Cost | None = None

    def go_on(self, seconds: float) -> None:
        start = time.perf_counter()
        self._process = self._process or subprocess.Popen(
            self._command, stdout=subprocess.DEVNULL, stderr=self._errors, start_new_session=True)
        os.killpg(self._process.pid, signal.SIGCONT)
        while not (ended := os.wait4(self._process.pid, os.WNOHANG))[0] and time.perf_counter() < start + seconds:
            time.sleep(_GLANCE)
        self._elapsed += time.perf_counter() - start
        done, status, usage = ended
        if not done:
            os.killpg(self._process.pid, signal.SIGSTOP)
        elif os.waitstatus_to_exitcode(status) not in (0, 1) or self._has_crashed():
            raise SystemExit(f"failed: {' '.join(self._command)}")
        else:
            megabytes = usage.ru_maxrss / (2 ** 20 if sys.platform == "darwin" else 2 ** 10)
            self.cost = Cost(usage.ru_utime + usage.ru_stime, megabytes, self._elapsed)

    def _has_crashed(self) -> bool:
        """Python then exits with 1, as a linter does for findings."""
        self._errors.seek(0)
        return b"Traceback (most recent call last)" in self._errors.read()

    def abandon(self) -> None:
        if self._process is not None and self.cost is None:
            os.killpg(self._process.pid, signal.SIGKILL)


def measure_in_turns(*commands: tuple[list[str], float]) -> list[Cost]:
    """Each has the machine to itself for so many seconds at a time. That is fair to all if its speed drifts."""
    runs = [_Run(command) for command, _ in commands]
    try:
        while not all(run.cost for run in runs):
            for run, (_, seconds) in zip(runs, commands):
                if run.cost is None:
                    run.go_on(seconds)
    finally:
        for run in runs:
            run.abandon()
    return [run.cost for run in runs if run.cost]


def measure(command: list[str]) -> Cost:
    return measure_in_turns((command, 3600))[0]


def total(costs: Iterable[Cost]) -> Cost:
    seconds, megabytes, elapsed = zip(*costs)
    return Cost(sum(seconds), max(megabytes), sum(elapsed))


def show(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def show_heading(*cells: str) -> None:
    print()
    show(*cells)
    print("|---" * len(cells) + "|")
