"""Branches and loops, as mechanisms that statements, expressions and comprehensions share."""
from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import libcst as cst

from tf_lint.analysis import staging
from tf_lint.analysis.facts import Visit
from tf_lint.analysis.machine import Caution, Loop, Machine
from tf_lint.analysis.modules import Deferred, ProjectModule
from tf_lint.analysis.objects import Class, Function, Instance, Scope
from tf_lint.analysis.summary import descendants, words_in
from tf_lint.models.python.operators import truth
from tf_lint.models.tracing.control_flow import check_condition
from tf_lint.models.tracing.symbolic import is_symbolic, refuse_as_python
from tf_lint.models.violations import Violation
from tf_lint.values.base import MISSING, UNKNOWN, Const, Holder, Opaque, Quotient, Typed, Value
from tf_lint.values.callables import Gone, Symbol, Wrapper
from tf_lint.values.containers import Items, List, Repeated, members
from tf_lint.values.datasets import Dataset
from tf_lint.values.heap import Path
from tf_lint.values.tensors import OpenDimension, Shaped, Tensor

T = TypeVar("T")

Arm = Callable[[], Value | None]
"""Runs some code, and gives its value, or None if control never comes out at its end."""

MAX_UNROLLED = 32
_PASSES_BEFORE_WIDENING = 3
_MAX_PASSES = 8
_INSPECTIONS = frozenset("shape get_shape rank size len ndim ndims dtype".split())


def as_arm(run: Callable[[], bool]) -> Arm:
    return lambda: UNKNOWN if run() else None


def branch(m: Machine, arms: Sequence[Arm]) -> Value | None:
    """Run each arm from the present state, and go on from the join of those that come out."""
    heap = m.heap
    mark = heap.mark()
    paths, results = [], []
    m.frame.forks += 1
    try:
        for arm in arms:
            start = heap.mark()
            result = arm()
            if result is not None:
                paths.append(heap.path(start))
                results.append(result)
            heap.undo(start)
    finally:
        m.frame.forks -= 1
    if not paths:
        return None
    heap.merge(mark, paths)
    return heap.join(results)


class Test(NamedTuple):
    verdict: bool | None
    open_parts: tuple[cst.CSTNode, ...] = ()
    """The operands that leave it undecided, and that may be about the shape or type of what they name."""
    staged: bool = False
    """Whether a graph makes it, and so traces both arms."""


def evaluate_test(m: Machine, node: cst.BaseExpression, converted: bool = True) -> Test:
    """Without `converted`, it stands where AutoGraph would leave it to Python."""
    if type(node) is cst.UnaryOperation and type(node.operator) is cst.Not:
        inner = evaluate_test(m, node.expression, converted)
        return inner if inner.verdict is None else Test(not inner.verdict)
    if type(node) is not cst.BooleanOperation:
        return checked_test(m, m.evaluate(node), node, converted)
    decisive = type(node.operator) is cst.Or
    left = evaluate_test(m, node.left)
    if left.verdict is not None:
        return left if left.verdict is decisive else under_guard(m, node.left, lambda: evaluate_test(m, node.right))
    right = left

    def evaluate_right() -> Value:
        nonlocal right
        right = evaluate_test(m, node.right)
        return UNKNOWN

    undecided(m, node.left, left, [lambda: UNKNOWN, evaluate_right])
    return (
        right
        if right.verdict is decisive
        else Test(None, left.open_parts + right.open_parts, left.staged and right.staged)
    )


def checked_test(m: Machine, value: Value, node: cst.CSTNode, converted: bool = True) -> Test:
    test = test_of(value, node)
    if not isinstance(value, Tensor) or not is_symbolic(m, value):
        return test
    outer, m.visit = m.visit, Visit(node)
    try:
        refuse_as_python(m, value, "bool", converted)
        if m.autograph and node is m.statement_test:
            check_condition(value, "a statement that AutoGraph converts")
    except Violation as violation:
        m.report(violation)
        return test
    finally:
        m.visit = outer
    return test._replace(staged=bool(m.autograph))


def test_of(value: Value, node: cst.CSTNode) -> Test:
    verdict = truth(value)
    about_data = verdict is not None or isinstance(value, Shaped) and _INSPECTIONS.isdisjoint(words_in(node))
    return Test(verdict, () if about_data else (node,))


def choose(
    m: Machine,
    node: cst.BaseExpression,
    arms: tuple[Arm, Arm],
    code: Sequence[cst.CSTNode | None],
    converted: bool = True,
) -> Value | None:
    """Run the first arm if the test holds, and the second if not. `code` is the syntax of each."""
    m.statement_test = node
    test = evaluate_test(m, node, converted)
    if test.staged:
        return _staged_choice(m, node, test, arms)
    if test.verdict is None:
        return undecided(m, node, test, arms)
    skipped = code[test.verdict]
    m.frame.partial |= skipped is not None
    if m.sweeps and skipped is not None and not _asks_for_the_release(node):
        m.sweep(arms[test.verdict])
    if not m.frame.scope.module.summary.probes_release(node):
        return arms[not test.verdict]()
    if skipped is not None and not m.migration:
        _excuse_functions(m, skipped)
    guarded = m.caution.release_guarded
    m.caution = m.caution._replace(release_guarded=True)
    result = arms[not test.verdict]()
    # After `if other_release: return ...`, the rest of the function is the `else`.
    if skipped is None or not any(type(part) is cst.Return for part in descendants(skipped)):
        m.caution = m.caution._replace(release_guarded=guarded)
    return result


def _staged_choice(m: Machine, node: cst.BaseExpression, test: Test, arms: tuple[Arm, Arm]) -> Value | None:
    ends: list[tuple[Value, dict[str, Value]]] = []

    def run(arm: Arm) -> Value | None:
        result = arm()
        ends.extend([(result, dict(m.frame.scope.slots))] if result is not None else [])
        return result

    m.frame.staged_test = m.frame.staged_test or node
    result = undecided(m, node, test, [functools.partial(run, arm) for arm in arms])
    if len(ends) == 2:
        staging.compare_branches(m, node, ends[0][1], ends[1][1])
        staging.compare_results(m, node, ends[0][0], ends[1][0])
    return result


def _asks_for_the_release(test: cst.CSTNode) -> bool:
    return not words_in(test).isdisjoint(("__version__", "VERSION", "hasattr"))


def under_guard(m: Machine, node: cst.CSTNode, run: Callable[[], T]) -> T:
    """Run the right operand of `and` or `or`, after a left one that was decided."""
    caution = m.caution
    if m.frame.scope.module.summary.probes_release(node):
        m.caution = caution._replace(release_guarded=True)
    result = run()
    m.caution = caution
    return result


def _excuse_functions(m: Machine, skipped: cst.CSTNode) -> None:
    """Functions that only another release's arm names are no code for this one."""
    words = words_in(skipped)
    m.excused.update(node for node in m.module.summary.scopes
                     if isinstance(node, cst.FunctionDef) and node.name.value in words)


def doubting(m: Machine, guards_release: bool, staged: bool = False) -> Caution:
    """The caution for code under an undecided test.

    In a callee the test may well be there to rule out just the values that the caller gave.
    """
    m.frame.partial = True
    m.frame.chooses_in_python |= not staged
    caution = m.caution
    return Caution(caution.doubt + 1, caution.hushed or guards_release or m.frame.depth > 0,
                   caution.release_guarded or guards_release,
                   staged and not guards_release and (caution.only_by_tensors or not caution.hushed))


def undecided(m: Machine, node: cst.CSTNode, test: Test, arms: Sequence[Arm]) -> Value | None:
    before, jumps = m.caution, m.frame.jumps
    inside = doubting(m, m.frame.scope.module.summary.probes_release(node), test.staged)
    blurred = blur(m, test)
    ends: list[Value | None] = []

    def run(arm: Arm) -> Value | None:
        m.caution = inside
        ends.append(arm())
        return ends[-1]

    result = branch(m, [functools.partial(run, arm) for arm in arms])
    # If an arm can jump away, the code that follows is under the test too.
    m.caution = before if m.frame.jumps == jumps else inside
    if m.frame.jumps == jumps and None not in ends:
        for holder, name, original, vague in blurred:
            if holder.slots.get(name) is vague and getattr(vague, "shape", None) is None:
                m.heap.write(holder, name, original)
    return result


def blur(m: Machine, test: Test) -> list[tuple[Holder, str, Value, Value]]:
    """Forget the shape, size or type of each variable that an undecided test asks about."""
    blurred: list[tuple[Holder, str, Value, Value]] = []
    for holder, name in dict.fromkeys(cell for part in test.open_parts for cell in _variables_in(m.frame.scope, part)):
        value = holder.slots.get(name)
        vague: Value
        if value is None or type(value) is Opaque:
            continue
        if isinstance(value, Shaped) and (value.dtype or value.shape is not None or value.unranked):
            vague = type(value)()
            vague.promotes = value.promotes
        elif isinstance(value, Const) and value.kind in (int, float):
            vague = Typed(value.kind)
        elif isinstance(value, Dataset):
            vague = Dataset()
        elif isinstance(value, (Quotient, OpenDimension)):
            vague = Opaque()
        else:
            continue
        m.heap.write(holder, name, vague)
        blurred.append((holder, name, value, vague))
    return blurred


def _variables_in(scope: Scope, test: cst.CSTNode) -> Iterator[tuple[Holder, str]]:
    for name, attribute in scope.module.summary.test(test).variables:
        owner = scope.owner_of(name)
        if attribute is None:
            yield owner, name
        elif isinstance(instance := owner.slots.get(name), Instance):
            yield instance, attribute


class Repetition:
    """One loop. Its turns are unrolled while they are known, and the rest are run to a fixed point."""

    def __init__(self, m: Machine, body: Callable[[], bool]) -> None:
        self.m = m
        self.body = body
        self.loop = Loop(m.heap.mark())
        self.unrolled = True
        self._caution, self._returns = m.caution, len(m.frame.returns)

    def turn(self, enter: Callable[[], object]) -> bool:
        """Run the body once. Tells whether the loop can go on."""
        m, loop = self.m, self.loop
        mark = loop.turn = m.heap.mark()
        m.steps += 1
        m.frame.loops.append(loop)
        enter()
        alive = self.body()
        m.frame.loops.pop()
        if loop.continues:
            m.heap.merge(mark, loop.continues + [m.heap.path(mark)] * alive)
            loop.continues, alive = [], True
        return alive

    def settle(self, enter: Callable[[], object]) -> None:
        """Make the state cover any number of further turns."""
        m, heap = self.m, self.m.heap
        self.unrolled, m.frame.chooses_in_python = False, True
        caution = m.caution
        m.frame.forks += 1
        for attempt in range(_MAX_PASSES):
            if m.out_of_steps and (attempt or not (m.sweeps or m.began and m.frame.depth == 0)):
                break
            mark, events = heap.mark(), len(m.log)
            m.caution = caution
            alive = self.turn(enter)
            heap.merge(mark, [Path({}, mark.time, mark.time)] + [heap.path(mark)] * alive)
            changed = [(holder, key) for holder, key, old in heap.writes_since(mark)
                       if old is not MISSING or not isinstance(holder, Scope)]
            if not changed:
                m.frame.forks -= 1
                return
            # The first turn really happens, but its values may not be those that pass an undecided test.
            if attempt == 0:
                _drop_doubtful(m, events, caution.doubt)
            else:
                del m.log[events:]
            nesting = min(len(m.frame.loops) + m.caution.hushed, 2)  # It multiplies the passes.
            if attempt >= _PASSES_BEFORE_WIDENING - nesting:
                heap.widen(changed)
        m.frame.forks -= 1
        forget_variables(m, list(m.frame.scope.outwards()))

    def over(self, source: Value, items: Items, bind: Callable[[Value], None]) -> bool:
        """Run a `for` loop's turns. Tells whether it can come to the end of its items."""
        done = 0
        # The first and the last turn of a training loop have the batches' true sizes.
        samples = items.samples if isinstance(items, Repeated) else items[:1] if len(items) > MAX_UNROLLED else ()
        if samples and not self._sample_turn(functools.partial(bind, samples[0])):
            return False
        while isinstance(items, tuple) and len(items) <= MAX_UNROLLED and not self.m.out_of_steps:
            if isinstance(source, List) and source.items is not items:  # The body changed the list.
                items, done = Repeated(self.m.heap.join([*items, *members(source.items)])), 0
            elif done == len(items):
                return True
            elif not self.turn(functools.partial(bind, items[done])):
                return False
            else:
                done += 1
        if isinstance(items, tuple) and done == len(items):
            return True
        element = self.m.heap.join(members(items)[done:])
        self.settle(lambda: bind(element))
        if len(samples) > 1 and not self.loop.breaks and len(self.m.frame.returns) == self._returns:
            return self._sample_turn(functools.partial(bind, samples[1]))
        return True

    def _sample_turn(self, enter: Callable[[], object]) -> bool:
        """A turn that really happens, though its item may not be one that passes an undecided test."""
        m = self.m
        events, doubt = len(m.log), m.caution.doubt
        alive = self.turn(enter)
        _drop_doubtful(m, events, doubt)
        return alive

    def finish(self, ends: bool, orelse: Callable[[], bool]) -> bool:
        """Run the `else`, and join the ways out. Tells whether there is one."""
        m, loop = self.m, self.loop
        m.frame.forks += bool(loop.breaks)
        alive = ends and orelse()
        m.frame.forks -= bool(loop.breaks)
        if loop.breaks:
            m.heap.merge(loop.mark, loop.breaks + [m.heap.path(loop.mark)] * alive)
        if len(m.frame.returns) == self._returns:
            m.caution = self._caution
        return alive or bool(loop.breaks)


def _drop_doubtful(m: Machine, start: int, doubt: int) -> None:
    """Keep only those of the latest events that passed no further undecided test."""
    m.log[start:] = [entry for entry in m.log[start:] if entry[0] <= doubt]


def forget_variables(m: Machine, scopes: Sequence[Scope]) -> None:
    """Give up on every variable that holds data. Imports and definitions are seldom rebound, and stay."""
    m.heap.widen([(scope, name) for scope in scopes for name, value in scope.slots.items()
                  if not isinstance(value, (Symbol, Gone, Function, Class, Wrapper, ProjectModule, Deferred))])
