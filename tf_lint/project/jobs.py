"""The work on one file: from its bytes to its findings, and to its fixes on disk."""
from __future__ import annotations

import enum
from dataclasses import dataclass, field
from pathlib import Path

from tf_lint import engine
from tf_lint.findings import Finding
from tf_lint.project import files
from tf_lint.settings import Settings
from tf_lint.source.loader import ModuleLoader
from tf_lint.source.problems import SourceProblem, Unwritable
from tf_lint.source.text import Source, decode, encode


class Action(enum.Enum):
    CHECK = enum.auto()
    PREVIEW = enum.auto()
    """Fix, and hand back the new bytes instead of writing them."""
    FIX = enum.auto()


@dataclass(frozen=True)
class Job:
    path: Path
    settings: Settings
    action: Action = Action.CHECK
    data: bytes | None = None
    """The content, where it is not the file's."""


@dataclass
class Result:
    job: Job
    findings: list[Finding]
    fixed: list[Finding] = field(default_factory=list)
    change: tuple[bytes, bytes] | None = None
    """For a preview with fixes, the content before and after."""


def run(job: Job, loader: ModuleLoader | None = None) -> Result:
    try:
        data = files.read(job.path) if job.data is None else job.data
        source = Source(decode(data)[0], str(job.path))
    except SourceProblem as problem:
        return failed(job, problem)
    if job.action is Action.CHECK:
        return Result(job, engine.check(source, job.settings, loader))
    outcome = engine.fix(source, job.settings, loader)
    if not outcome.fixed:
        return Result(job, outcome.findings)
    try:
        new = encode(outcome.source, data)
        if job.action is Action.FIX:
            files.replace(job.path, data, new)
    except Unwritable as problem:
        return Result(
            job, engine.findings_for(problem, source, job.settings) + engine.check(source, job.settings, loader)
        )
    return Result(job, outcome.findings, outcome.fixed, (data, new) if job.action is Action.PREVIEW else None)


def failed(job: Job, problem: SourceProblem) -> Result:
    return Result(job, engine.findings_for(problem, Source("", str(job.path)), job.settings))
