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
from tf_lint.source.digest import Digest, digest_of
from tf_lint.source.prefilter import may_use_tensorflow
from tf_lint.source.problems import SourceProblem
from tf_lint.source.text import Source, is_notebook

_CHARACTERS_WORTH_A_FORK = 100_000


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
            _prepare_for_workers(missing, workers, loader, cache)
        for result in run_all(missing, workers, functools.partial(jobs.run, loader=loader), jobs.failed):
            if cache:
                cache.keep(result)
            yield result
    finally:
        if cache:
            cache.save()


def _prepare_for_workers(todo: Sequence[Job], workers: int, loader: ProjectLoader, cache: Cache | None) -> None:
    """Do once what each would otherwise do for itself. They inherit it, or else read it from the cache."""
    inherit = multiprocessing.get_start_method() == "fork"
    if not inherit and cache is None:
        return
    if inherit:
        _digest_side_by_side(todo, workers, loader, cache)
    for job in todo:
        with contextlib.suppress(SourceProblem):
            job, document = job.open()
            if engine.is_worth_analysing(document.source, loader):
                loader.influence_on(document.source)
                if inherit:
                    engine.load_for(job.settings.target)
    if cache and not inherit:
        cache.save()


def _digest_side_by_side(todo: Sequence[Job], workers: int, loader: ProjectLoader, cache: Cache | None) -> None:
    """Those of the modules that are likely to be imported, while this process loads LibCST. It is only a head start."""
    modules = [module for job in todo if not is_notebook(job.path.name)
               and (module := loader.module_at(str(job.path))) and not module.may_be_script]
    if sum(len(module.text) for module in modules) < _CHARACTERS_WORTH_A_FORK or not any(
            may_use_tensorflow(module.text) for module in modules):
        return
    shares = [modules[first::workers] for first in range(workers)]
    load = functools.partial(engine.load_for, todo[0].settings.target)
    for digests in run_all(shares, workers, _digests_of, lambda *_: dict[str, Digest](), meanwhile=load):
        for module in filter(None, map(loader.module_at, digests)):
            loader.take_digest(module, digests[module.filename])
            if cache:
                cache.keep_digest(module, digests[module.filename])


def _digests_of(modules: list[Source]) -> dict[str, Digest]:
    return {module.filename: digest_of(module.text) for module in modules}
