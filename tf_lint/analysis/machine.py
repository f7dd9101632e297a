"""The state of an evaluation: where it is, how sure it is to get there, and what it has seen."""
from __future__ import annotations

import abc
import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import libcst as cst

from tf_lint.analysis.facts import Fault, Loss, Observation, OperandPath, Visit
from tf_lint.analysis.objects import Function, Module, Scope
from tf_lint.analysis.summary import last_name
from tf_lint.api.table import Table
from tf_lint.models.context import Context, LongLoop, Mode, Switches
from tf_lint.models.registry import registry_for
from tf_lint.models.remedies import AsWritten
from tf_lint.models.violations import Note, Suspect, Violation
from tf_lint.settings import Migration
from tf_lint.source.influence import Influence
from tf_lint.source.loader import ModuleLoader
from tf_lint.source.tree import Tree
from tf_lint.values.base import Holder, Opaque, Unknown, Value
from tf_lint.values.containers import Container, List, Misuse, Use
from tf_lint.values.heap import Heap, Mark, Path

F = TypeVar("F", bound=Callable[..., object])

EXPRESSIONS: dict[type, Callable[[Machine, Any], Value]] = {}
STATEMENTS: dict[type, Callable[[Machine, Any], bool]] = {}
"""Each tells whether the program can go on to the next statement."""

ANY_EXCEPTION = frozenset({"Exception", "BaseException"})
ASK_FOR_THE_RELEASE = frozenset({"AttributeError", "ImportError", "ModuleNotFoundError"})
_FAILURES = ANY_EXCEPTION | Violation.raises | {"AttributeError"}

# A step is a statement or a call. With no steps left, calls and loops give Unknown.
STEPS_FOR_A_STATEMENT = 20_000
STEPS_FOR_A_FILE = 60_000
STEPS_FOR_A_ROW = 15
# Functions that nothing calls share a credit, to which each of their statements adds. Most steps there go to calls of
# functions that are checked on their own anyway.
MOST_CREDIT = 1_200
CREDIT_FOR_A_STATEMENT = 5


def handles(table: dict[type, Any], *kinds: type) -> Callable[[F], F]:
    def register(function: F) -> F:
        table.update(dict.fromkeys(kinds, function))
        return function
    return register


class Caution(NamedTuple):
    """What the tests on the way here mean for findings."""

    doubt: int = 0
    """The number of undecided tests."""
    hushed: bool = False
    release_guarded: bool = False
    only_by_tensors: bool = False
    """Whether it is hushed only by tests that a graph makes, so that all the code is traced regardless."""


class Yield(NamedTuple):
    frame: Frame
    value: Value


class Suspicion(NamedTuple):
    """A fault, provided that some use shows the unknown value to be a dataset."""

    value: Opaque
    fault: Fault


Event = Fault | Visit | Yield | Suspicion | Observation | Loss


@dataclass
class Loop:
    mark: Mark
    breaks: list[Path] = field(default_factory=list)
    continues: list[Path] = field(default_factory=list)
    turn: Mark | None = None
    """Where the current iteration began."""


@dataclass(eq=False, slots=True)
class Frame:
    scope: Scope
    mark: Mark
    function: Function | None = None
    caller: Frame | None = None
    call: cst.CSTNode | None = None
    depth: int = 0
    arguments: dict[str, Value] = field(default_factory=dict)
    returns: list[tuple[Path | None, Value]] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    yields: list[Value] = field(default_factory=list)
    yields_in_order: bool = True
    forks: int = 0
    """The number of branches and loops that are open."""
    jumps: int = 0
    """The number of `return`, `break` and `continue` statements so far."""
    staged_test: cst.CSTNode | None = None
    """The first test that AutoGraph has made an operation of."""
    chooses_in_python: bool = False
    partial: bool = False
    """Whether some of the function was skipped or hushed."""


class Machine(Context, abc.ABC):
    def __init__(self, module: Module, table: Table, loader: ModuleLoader | None, observe: bool,
                 keras: int | None, migration: Migration | None) -> None:
        self.module = module
        self.loader = loader
        self.observe = observe
        self.migration = migration
        self.wanted: set[str] = set()
        """The members for whose sake other modules were evaluated."""
        self.influence = loader.influence_on(module.tree.source) if loader else Influence()
        self.words = module.summary.words | self.influence.words | (migration.words if migration else set())
        self.switches = Switches.named_by(self.words, table, keras)
        self.table = self.switches.table_for(table.release, keras)
        self.registry = registry_for(self.table)
        self.saved_paths = {}
        self.loaded_paths = set()
        self.as_written = True
        """False while a call that reaches a library indirectly is looked at."""
        self.heap = Heap()
        self.library = Holder({})
        """The global mode, and the attributes that the program has set on library modules."""
        self.discarded: cst.CSTNode | None = None
        """The latest expression that stood as a statement."""
        self.statement_test: cst.CSTNode | None = None
        """The test of the latest `if` or `while`."""
        self.defers = False
        self.began = 0
        self.imported: dict[str, Value] = {}
        """By file name, the other modules that were evaluated."""
        self.escaped_members: dict[str, set[str]] = {}
        """Of those that were not, the names that unknown code holds."""
        self.characters_read = self.import_depth = 0
        self.frame = Frame(module.scope, self.heap.mark())
        self.visit = Visit(module.tree.module)
        self.log: list[tuple[int, Event]] = []
        """Each event with the doubt under which it happened."""
        self.caution = Caution()
        self.catches: frozenset[str] = frozenset()
        self.forced_mode: Mode | None = None
        self.autograph: bool | None = False
        self.trace = None
        self.long_loop: LongLoop | None = None
        self.appended: list[tuple[List, Value, object]] | None = None
        self.violations = 0
        self.steps = self.step_limit = 0
        self.file_step_limit = STEPS_FOR_A_FILE + STEPS_FOR_A_ROW * module.tree.source.text.count("\n")
        self.rebindings: dict[Value, tuple[str, cst.CSTNode]] = {}
        """Values that took the place of a TensorFlow function or of a built-in."""
        self.defined: list[Function] = []
        """Functions that the code being checked defines directly."""
        self.called: set[cst.CSTNode] = set()
        self.covered: set[cst.CSTNode] = set()
        """Functions of which one call evaluated every part."""
        self.excused: set[cst.CSTNode] = set()
        """Functions that are meant to fail, or are meant for another release."""

    def evaluate(self, node: cst.CSTNode) -> Value:
        return EXPRESSIONS[type(node)](self, node)

    def run(self, block: cst.BaseSuite | cst.SimpleStatementLine | cst.Module) -> bool:
        is_outermost = self.frame.depth == 0 and not self.frame.loops
        for index, statement in enumerate(block.body):
            self.steps += 1
            if is_outermost:
                limit = self.steps + self._allowance()
                self.step_limit = limit if limit < self.file_step_limit else self.file_step_limit
            if not STATEMENTS[type(statement)](self, statement):
                if self.sweeps and block.body[index + 1:]:
                    self.sweep(functools.partial(self.run, block.with_changes(body=block.body[index + 1:])))
                return False
        return True

    def _allowance(self) -> int:
        """The steps for the next statement. It is below zero while a call that ran over is paid off."""
        if not self.began:
            return STEPS_FOR_A_STATEMENT
        credit = MOST_CREDIT if self.migration else self.step_limit - self.steps + CREDIT_FOR_A_STATEMENT
        return credit if credit < MOST_CREDIT else MOST_CREDIT

    @property
    def sweeps(self) -> bool:
        """A migration must also reach the code that does not run with today's constants."""
        return self.migration is not None and self.frame.depth == 0

    def sweep(self, run: Callable[[], object]) -> None:
        """Run code that these values never get to, for the faults that do not depend on them."""
        caution, self.caution = self.caution, self.caution._replace(hushed=True, only_by_tensors=False)
        self.apart(run, keep_events=True)
        self.caution = caution

    def apart(self, run: Callable[[], object], keep_events: bool) -> None:
        """Run statements of the current function, and go on as if they had not been there."""
        frame, mark, caution, events = self.frame, self.heap.mark(), self.caution, len(self.log)
        self.frame = dataclasses.replace(frame, mark=mark, returns=[], loops=[], yields=[])
        run()
        self.frame, self.caution = frame, caution
        self.heap.undo(mark)
        del self.log[len(self.log) if keep_events else events:]

    @property
    def uncertainty(self) -> int:
        frame: Frame | None = self.frame
        total = self.caution.doubt
        while frame is not None:
            total, frame = total + frame.forks, frame.caller
        return total

    def mentions(self, word: str) -> bool:
        return word in self.words

    def defines(self, name: str) -> bool:
        summary = self.module.summary
        return name in summary.function_names or name in summary.set_on_self or name in summary.set_on_others or (
            self.migration is not None and name in self.migration.defined) or any(
                name in module.summary.function_names or name in module.summary.set_on_self
                for module in self.imported.values() if isinstance(module, Module))

    @property
    def called_name(self) -> str:
        return last_name(self.visit.node)

    @property
    def out_of_steps(self) -> bool:
        return self.steps > self.step_limit

    def take_step(self) -> bool:
        self.steps += 1
        return not self.out_of_steps

    @property
    def place(self) -> object:
        return self.visit.node

    @abc.abstractmethod
    def assign(self, target: cst.BaseExpression, value: Value) -> None:
        ...

    @property
    def mode(self) -> Mode:
        mode = self.forced_mode or self.library.slots.get("mode")
        return mode if type(mode) is Mode else Mode.EITHER

    def set_mode(self, mode: Mode) -> None:
        self.heap.write(self.library, "mode", mode)
        self.heap.write(self.library, "own mode", mode)

    @property
    def runs_eagerly(self) -> bool:
        return self.forced_mode is None and self.library.slots.get("own mode") is Mode.EAGER

    @property
    def has_version_2_behavior(self) -> bool:
        own = self.library.slots.get("own mode") is Mode.EAGER or self.migration is not None
        return not self.switches.version_1_shapes and (own or not self.mentions("v1"))

    def doubt_defaults(self) -> None:
        if self.library.slots.get("own mode") is Mode.EAGER:
            self.heap.write(self.library, "own mode", Mode.EITHER)

    def in_mode(self, mode: Mode | None, autograph: bool | None = None) -> _InMode:
        return _InMode(self, mode, autograph)

    @contextmanager
    def catching(self, exceptions: frozenset[str]) -> Iterator[None]:
        before = self.catches
        # What the old code did under a broad `except`, it should do again after a migration.
        self.catches |= exceptions & ASK_FOR_THE_RELEASE if self.migration else exceptions
        try:
            yield
        finally:
            self.catches = before

    @property
    def expects_failure(self) -> bool:
        return self.caution.release_guarded and not self.migration or not self.catches.isdisjoint(_FAILURES)

    def record(self, event: Event) -> None:
        self.log.append((self.caution.doubt, event))

    def report(self, violation: Violation) -> None:
        fault = self.fault_for(violation)
        if fault is not None:
            self.record(fault)

    def fault_for(self, violation: Violation) -> Fault | None:
        """None where the program expects it, or may never get here with these values."""
        violation.__traceback__ = violation.__context__ = None
        self.violations += not violation.concerns_api and not isinstance(violation, Suspect)
        if not self.catches.isdisjoint(violation.raises | ANY_EXCEPTION):
            return None
        if not (self.migration and violation.concerns_api) and self._is_guarded(violation):
            return None
        if not self.as_written and isinstance(violation.remedy, AsWritten):
            violation.remedy = None
        frame, visit = self.frame, self.visit
        elsewhere: list[tuple[Tree, cst.CSTNode]] = []
        while frame.scope.module is not self.module:  # Another module fails on this one's values.
            its_own = violation.concerns_api and not violation.concerns_values or isinstance(violation, Suspect)
            if frame.caller is None or frame.call is None or its_own:
                return None
            elsewhere.append((frame.scope.module.tree, visit.node))
            visit, frame = Visit(frame.call), frame.caller
        names = {name: value for scope in reversed(list(frame.scope.outwards()))
                 for name, value in (dict.fromkeys(scope.summary.bound, Unknown()) | scope.slots).items()}
        wanted = getattr(violation.remedy, "operand", None)
        paths = list(_paths_to(wanted, visit.operands, ())) if wanted else []
        return Fault(violation, visit, list(_callers(frame)), names, paths[0] if len(paths) == 1 else None, elsewhere)

    def _is_guarded(self, violation: Violation) -> bool:
        if violation.concerns_api and self.caution.release_guarded:
            return True
        if violation.while_tracing and self.caution.only_by_tensors:
            return False
        return self.caution.hushed and (not violation.concerns_api or violation.concerns_values)

    def misuse(self, container: Container, use: Use, text: str) -> None:
        if container.blame is not None and not self.caution.hushed and not self.expects_failure:
            violation = container.blame(Misuse(use, container, text, self.visit.node))
            if isinstance(violation, Violation):
                self.report(violation)

    def rehearse(self, work: Callable[[], object]) -> bool:
        mark, events, violations = self.heap.mark(), len(self.log), self.violations
        try:
            work()
            return self.violations == violations
        except Violation:
            return False
        finally:
            self.heap.undo(mark)
            del self.log[events:]
            self.violations = violations


@dataclass(slots=True)
class _InMode:
    """A class, since that is several times as fast as a generator."""

    m: Machine
    mode: Mode | None
    autograph: bool | None

    def __enter__(self) -> None:
        self.mode = self.mode or self.m.forced_mode
        self._swap()

    def __exit__(self, *_: object) -> None:
        self._swap()

    def _swap(self) -> None:
        self.mode, self.m.forced_mode = self.m.forced_mode, self.mode
        self.autograph, self.m.autograph = self.m.autograph, self.autograph


def _paths_to(wanted: Value, values: Sequence[Value], path: OperandPath) -> Iterator[OperandPath]:
    for index, value in enumerate(values):
        if value is wanted:
            yield (*path, (index, len(values)))
        elif isinstance(value, Container) and len(path) < 2:
            yield from _paths_to(wanted, list(value.parts()), (*path, (index, len(values))))


def _callers(frame: Frame) -> Iterator[Note]:
    while frame.caller is not None:
        shown = ((name, value.describe()) for name, value in frame.arguments.items() if name not in ("self", "cls"))
        known = [f"{name}: {text}" for name, text in shown if text != "?"][:4]
        yield Note(frame.call, "called from here" + (" with " + ", ".join(known) if known else ""))
        frame = frame.caller
