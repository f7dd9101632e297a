"""`tf-lint check`."""
from __future__ import annotations

import argparse
import functools
import os
import sys
from collections.abc import Iterator, Sequence
from typing import TextIO

from tf_lint.cli import formats
from tf_lint.cli.options import absolute, resolver_for
from tf_lint.cli.terminal import counted, say, with_progress
from tf_lint.engine import is_applied
from tf_lint.findings import Finding
from tf_lint.project.discovery import discover
from tf_lint.project.jobs import Action, Job, Result, failed
from tf_lint.project.jobs import run as run_job
from tf_lint.project.loader import ProjectLoader
from tf_lint.project.resolver import Resolver
from tf_lint.project.workers import available_cores, run_all
from tf_lint.settings import SettingsError


def run(options: argparse.Namespace) -> int:
    resolver = resolver_for(options)
    piped = "-" in options.paths or options.stdin_filename is not None
    if piped and set(options.paths) - {"-"}:
        raise SettingsError("give either standard input or paths, not both")
    missing = [] if piped else [path for path in options.paths if not os.path.lexists(path)]
    for path in missing:
        say(f"tf-lint: error: {path}: no such file or folder")
    data = sys.stdin.buffer.read() if piped else None
    jobs = _jobs(options, resolver, data, missing)
    stream = run_all(
        jobs, options.jobs or available_cores(), functools.partial(run_job, loader=ProjectLoader()), failed
    )
    results = sorted(stream if options.quiet else with_progress(stream, len(jobs)), key=lambda result: result.job.path)
    findings = sorted((finding for result in results for finding in result.findings), key=lambda one: one.sort_key)

    if options.diff:
        findings = [finding for finding in findings if finding.code.startswith("TFL0")]
        formats.print_diffs((str(result.job.path), *result.change) for result in results if result.change)
        _print(findings, options, sys.stderr if findings else None)
    elif data is not None and options.fix:
        sys.stdout.buffer.write(results[0].change[1] if results and results[0].change else data)
        _print(findings, options, sys.stderr)
    else:
        _print(findings, options, sys.stdout)
    if not options.quiet:
        for line in _summary(results, resolver, options):
            say(line)
    unsettled = findings or options.diff and any(result.change for result in results)
    return 2 if missing else int(bool(unsettled) and not options.exit_zero)


def _jobs(options: argparse.Namespace, resolver: Resolver, data: bytes | None, missing: list[str]) -> list[Job]:
    action = Action.PREVIEW if options.diff or options.fix and data is not None else (
        Action.FIX if options.fix else Action.CHECK)
    if data is None:
        paths = discover((absolute(path) for path in options.paths or ["."] if path not in missing), resolver)
    else:
        paths = [path for path in [absolute(options.stdin_filename or "-")] if not resolver.excludes(path)]
    return [Job(path, resolver.settings_for(path), action, data) for path in paths]


def _print(findings: Sequence[Finding], options: argparse.Namespace, stream: TextIO | None) -> None:
    if stream is not None:
        stream.write(formats.statistics(findings, options.output_format) if options.statistics else
                     formats.FORMATS[options.output_format](findings))
        stream.flush()


def _summary(results: Sequence[Result], resolver: Resolver, options: argparse.Namespace) -> Iterator[str]:
    if not results:
        yield "No Python files to check."
        return
    targets = sorted({resolver.target_for(result.job.path.parent) for result in results})
    yield f"Checked {counted(len(results), 'file')} for TensorFlow " + " and ".join(
        f"{target.version} ({target.reason})" for target in targets) + "."
    fixed = sum(len(result.fixed) for result in results)
    if fixed:
        yield f"{'Would fix' if options.diff else 'Fixed'} {counted(fixed, 'finding')}."
    left = [(finding, result.job.settings) for result in results for finding in result.findings]
    errors = sum(finding.severity == "error" for finding, _ in left)
    tally = f"{counted(errors, 'error')} and {counted(len(left) - errors, 'warning')}"
    yield (
        f"{'Left' if fixed else 'Found'} {tally}."
        if left
        else "Nothing left to report."
        if fixed
        else "Nothing to report."
    )
    fixable = sum(is_applied(*entry) for entry in left)
    unsafe = sum(finding.fix is not None for finding, _ in left) - fixable
    if fixable and not options.fix:
        yield f"--fix repairs {fixable:,}" + (f", and with --unsafe-fixes {unsafe:,} more." if unsafe else ".")
    elif unsafe:
        yield f"--fix --unsafe-fixes repairs {unsafe:,}."
