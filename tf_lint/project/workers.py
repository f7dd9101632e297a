"""Runs jobs in several processes. Each worker holds one job at a time, so a death has one culprit."""
from __future__ import annotations

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

from tf_lint.source.problems import InternalError, SourceProblem

Job = TypeVar("Job")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(todo: Sequence[Job], count: int, work: Callable[[Job], Result],
            failed: Callable[[Job, SourceProblem], Result],
            meanwhile: Callable[[], object] = lambda: None) -> Iterator[Result]:
    """The results as they come. `failed` makes that of a job whose process died. `meanwhile` fills each wait."""
    if count <= 1 or len(todo) <= 1:
        yield from map(work, todo)
        return
    shares = _shares(todo, count)
    idle = list(shares)
    busy: dict[object, _Worker[Job, Result]] = {}
    try:
        while busy or any(shares):
            while idle and any(shares):
                worker = _Worker(work, idle.pop())
                busy[worker.connection] = worker
                worker.give(_next(worker.share, shares))
            meanwhile()
            for connection in wait([worker.connection for worker in busy.values()]):
                worker = busy[connection]
                result = worker.result(failed)
                if any(shares) and worker.process.is_alive():
                    worker.give(_next(worker.share, shares))
                else:
                    idle.append(worker.share)
                    busy.pop(connection).stop()
                yield result
    finally:
        for worker in busy.values():
            worker.stop()


def _shares(todo: Sequence[Job], count: int) -> list[deque[Job]]:
    """Neighbours stay together, since they import the same modules and a worker keeps those."""
    return [deque(todo[len(todo) * index // count:len(todo) * (index + 1) // count]) for index in range(count)]


def _next(own: deque[Job], shares: list[deque[Job]]) -> Job:
    """A worker that is through takes from the far end of the longest share."""
    return own.popleft() if own else max(shares, key=len).pop()


class _Worker(Generic[Job, Result]):
    job: Job

    def __init__(self, work: Callable[[Job], Result], share: deque[Job]) -> None:
        self.share = share
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(theirs, self.connection, work), daemon=True)
        self.process.start()
        theirs.close()

    def give(self, job: Job) -> None:
        self.job = job
        try:
            self.connection.send(job)
        except OSError:
            pass  # It is dead, which `result` will report.

    def result(self, failed: Callable[[Job, SourceProblem], Result]) -> Result:
        try:
            result: Result = self.connection.recv()
        except (EOFError, OSError):
            self.process.join()
            code = self.process.exitcode or 0
            how = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
            return failed(self.job, InternalError(f"the process that was checking this file {how}"))
        return result

    def stop(self) -> None:
        self.process.terminate()
        self.process.join()
        self.connection.close()


def _serve(connection: Connection, parents_end: Connection, work: Callable[[Job], Result]) -> None:
    parents_end.close()  # Or the worker would outlive a parent that is killed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that a write in progress cleans up.
    try:
        while True:
            connection.send(work(connection.recv()))
    except (EOFError, OSError, KeyboardInterrupt):
        pass
