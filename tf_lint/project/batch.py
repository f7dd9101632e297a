"""Runs the jobs of a check: from the cache where it has them, and the rest on the workers."""
from __future__ import annotations

import contextlib
import functools
import multiprocessing
from collections.abc import Iterator, Sequence

from tf_lint import engine
from tf_lint.project import jobs
from tf_lint.project.cache import Cache
from tf_lint.project.jobs import Job, Result
from tf_lint.project.loader import ProjectLoader
from tf_lint.project.workers import run_all
from tf_lint.source.problems import SourceProblem


def results_of(todo: Sequence[Job], workers: int, cache: Cache | None) -> Iterator[Result]:
    """As they come."""
    loader, missing = ProjectLoader(cache), []
    try:
        for job in todo:
            result = cache.result_for(job, loader) if cache else None
            if result is None:
                missing.append(job)
            else:
                yield result
        if workers > 1 and len(missing) > 1:
            _prepare_for_workers(missing, loader, cache)
        for result in run_all(missing, workers, functools.partial(jobs.run, loader=loader), jobs.failed):
            if cache:
                cache.keep(result)
            yield result
    finally:
        if cache:
            cache.save()


def _prepare_for_workers(todo: Sequence[Job], loader: ProjectLoader, cache: Cache | None) -> None:
    """Do once what each would otherwise do for itself. They inherit it, or else read it from the cache."""
    inherit = multiprocessing.get_start_method() == "fork"
    if not inherit and cache is None:
        return
    for job in todo:
        with contextlib.suppress(SourceProblem):
            job, document = job.open()
            if engine.is_worth_analysing(document.source, loader):
                loader.influence_on(document.source)
                if inherit:
                    engine.load_for(job.settings.target)
    if cache and not inherit:
        cache.save()
