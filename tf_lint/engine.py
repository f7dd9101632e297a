"""One source and its settings to findings, and the loop that applies their fixes."""
from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from tf_lint.api.releases import Release
from tf_lint.findings import Finding, Location
from tf_lint.fixes.splicing import splice
from tf_lint.rules.catalog import rule_for
from tf_lint.settings import Migration, Settings, parse_release
from tf_lint.source import collector, limits
from tf_lint.source.loader import ModuleLoader
from tf_lint.source.noqa import Suppressions
from tf_lint.source.prefilter import may_use_tensorflow
from tf_lint.source.problems import InternalError, OverLimit, SourceProblem
from tf_lint.source.syntax import may_be_newer_syntax, syntax_error
from tf_lint.source.text import Source

if TYPE_CHECKING:
    from tf_lint.analysis.facts import Facts
    from tf_lint.analysis.shapes import Sighting

T = TypeVar("T")

MAX_FIX_PASSES = 20


@dataclass(frozen=True)
class FixResult:
    source: str
    fixed: list[Finding]
    """The findings whose fixes were applied, each placed in the text as it was at that moment."""
    findings: list[Finding]
    """What is left to report in `source`."""


def check(source: Source, settings: Settings, loader: ModuleLoader | None = None, brief: bool = False) -> list[Finding]:
    """Never raises. `brief` is for flake8, which shows no fixes, and applies the `# noqa` of single rows itself."""
    try:
        return _findings(source, settings, loader, _migration_for(settings), brief)
    except SourceProblem as problem:
        return findings_for(problem, source, settings)


def fix(source: Source, settings: Settings, loader: ModuleLoader | None = None, migration: Migration | None = None,
        wanted: Callable[[Finding], bool] | None = None) -> FixResult:
    """Fixes that overlap wait for a later pass. If any pass goes wrong, the text stays as it was.

    `wanted` chooses the fixes, instead of the settings.
    """
    wanted = wanted or functools.partial(is_applied, settings=settings)
    migration = migration or _migration_for(settings)
    current, fixed = source, list[Finding]()
    original: list[Finding] | None = None
    try:
        for _ in range(MAX_FIX_PASSES):
            findings = _findings(current, settings, loader, migration)
            original = findings if original is None else original
            text, applied = splice(current, filter(wanted, findings))
            if not applied:
                return FixResult(current.text, fixed, findings)
            current, fixed = Source(text, source.filename), fixed + applied
            # LibCST is laxer than Python in places.
            broken = guarded(lambda: syntax_error(current) if syntax_error(source) is None else None)
            if broken is not None:
                raise broken
        raise InternalError(f"the fixes do not settle in {MAX_FIX_PASSES} passes")
    except SourceProblem as problem:
        if original is not None and not isinstance(problem, InternalError):
            problem = InternalError(f"the fixes were not applied, because their result has a fault: {problem.message}")
        return FixResult(source.text, [], findings_for(problem, source, settings) + (original or []))


def shapes(source: Source, settings: Settings, loader: ModuleLoader | None = None) -> dict[int, list[str]]:
    """What to say beside each row. Raises SourceProblem."""
    from tf_lint.analysis.shapes import remarks

    return _observed(source, settings, loader, remarks)


def sightings(source: Source, settings: Settings, loader: ModuleLoader | None = None) -> list[Sighting]:
    """What is known of each name. Raises SourceProblem."""
    from tf_lint.analysis import shapes

    return _observed(source, settings, loader, shapes.sightings) if is_worth_analysing(source, loader) else []


def _observed(source: Source, settings: Settings, loader: ModuleLoader | None, read: Callable[[Facts], T]) -> T:
    from tf_lint.analysis.driver import analyse
    from tf_lint.api.table import table_for

    def work() -> T:
        with collector.spared():
            return read(analyse(source, table_for(settings.target), loader, observe=True, keras=settings.keras_version))

    limits.check_limits(source.text)
    return guarded(work)


@functools.cache
def load_for(target: Release) -> None:
    """Load now what the first analysis would, so that processes which are forked later share it."""
    check(Source("import tensorflow", ""), Settings(str(target)))


def is_applied(finding: Finding, settings: Settings) -> bool:
    """Whether `--fix` would repair it."""
    return finding.fix is not None and (finding.fix.applicability == "safe" or settings.unsafe_fixes)


def findings_for(problem: SourceProblem, source: Source, settings: Settings) -> list[Finding]:
    rule = rule_for(type(problem))
    if not settings.enables(rule.code, rule.name) or Suppressions(source).silences_file(rule.code):
        return []
    start = problem.location
    line = "" if isinstance(problem, OverLimit) else source.line(start.row)  # Finding a huge file's rows is slow.
    return [Finding(rule.code, rule.name, problem.message, source.filename, start,
                    Location(start.row, start.column + 1), problem.help, line=line)]


def guarded(work: Callable[[], T]) -> T:
    """Run work that walks a syntax tree. Whatever goes wrong comes out as a SourceProblem."""
    try:
        return limits.on_deep_stack(work)
    except (SourceProblem, KeyboardInterrupt, SystemExit):
        raise
    except (RecursionError, MemoryError):
        raise OverLimit("the code nests too deeply to be analysed", help="exclude the file") from None
    except BaseException as error:  # A panic of LibCST's native code is no Exception.
        raise InternalError(f"{type(error).__name__}: {error}") from error


def _migration_for(settings: Settings) -> Migration | None:
    return Migration(parse_release(settings.source_version)) if settings.source_version else None


def _findings(source: Source, settings: Settings, loader: ModuleLoader | None, migration: Migration | None,
              brief: bool = False) -> list[Finding]:
    if migration is None and not is_worth_analysing(source, loader):
        _check_syntax_only(source)
        return []
    limits.check_limits(source.text)
    findings = guarded(lambda: _analyse(source, settings, loader, migration, brief))
    silence = Suppressions(source)
    return [finding for finding in findings if not silence.silences_file(finding.code)
            and (brief or not silence.silences_row(finding.code, finding.location.row))]


def is_worth_analysing(source: Source, loader: ModuleLoader | None) -> bool:
    """A file may reach TensorFlow through the project's other modules alone."""
    if loader is None or len(source.text) > limits.MAX_BYTES or "import" not in source.text:
        return may_use_tensorflow(source.text)
    if may_use_tensorflow(source.text):
        return not loader.has_another_backend(source)
    return "(" in source.text and loader.influence_on(source).uses_tensorflow


def _check_syntax_only(source: Source) -> None:
    try:
        limits.check_limits(source.text)
    except OverLimit:
        return  # There is nothing in it for us to miss.
    problem = guarded(lambda: syntax_error(source))
    if problem is not None and not may_be_newer_syntax(source, problem):
        raise problem


def _analyse(
    source: Source, settings: Settings, loader: ModuleLoader | None, migration: Migration | None, brief: bool
) -> list[Finding]:
    # These load LibCST, which takes longer than checking most files.
    from tf_lint.analysis.driver import analyse
    from tf_lint.analysis.parsing import forget_checked, parse_checked
    from tf_lint.api.table import table_for
    from tf_lint.rules.report import report

    table = table_for(settings.target)
    parse_checked(source, loader)  # It is kept, and this way the collector does not walk it.
    with collector.spared():  # No name may keep the facts, or they would outlive the collection.
        findings = report(analyse(source, table, loader, keras=settings.keras_version, migration=migration), settings,
                          with_fixes=not brief)
        if brief:
            forget_checked()
    return findings
