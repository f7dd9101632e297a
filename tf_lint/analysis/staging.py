"""The `if`, `for` and `while` statements that AutoGraph turns into operations of a graph.

It checks only the variables that are read later. So one that it would refuse is bound to a `Refused`, and reading
that is the fault.
"""
from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import libcst as cst

from tf_lint.analysis.facts import Visit
from tf_lint.analysis.machine import Frame, Machine
from tf_lint.analysis.objects import Refused
from tf_lint.models.graphs import tensors_in
from tf_lint.models.tracing.agreement import change_of_shape, disagreement
from tf_lint.models.tracing.violations import BranchMismatch, LoopVariables
from tf_lint.models.violations import Violation, about
from tf_lint.values.base import NO_RETURN, Typed, Unsure, Value, clock, is_none
from tf_lint.values.containers import Container, List, Trap, require_small
from tf_lint.values.tensors import Tensor

Variables = Mapping[str, Value]


def _refuse(m: Machine, name: str, fault: Violation, test: cst.CSTNode) -> None:
    m.heap.write(m.frame.scope, name, Refused(fault, test))


def _comparable(*values: Value) -> bool:
    try:
        require_small(*values)
    except Unsure:
        return False
    return all(isinstance(value, (Tensor, Typed, Container)) for value in values) and any(tensors_in(values))


def compare_branches(m: Machine, test: cst.CSTNode, first: Variables, second: Variables) -> None:
    """Each has the variables at the end of one arm."""
    for name in first.keys() | second.keys():
        one, other = first.get(name), second.get(name)
        if one is other:
            continue
        if one is None or other is None:
            known = one or other
            problem = "only one branch sets it" if isinstance(known, (Tensor, Typed)) and not is_none(known) else None
        else:
            comparable = _comparable(one, other) or isinstance(one, Typed) and isinstance(other, Typed)
            problem = disagreement(one, other, ("one branch leaves", "the other")) if comparable else None
        if problem:
            notes = [about(value, "in one branch it") for value in (one, other) if value is not None]
            _refuse(m, name, BranchMismatch(f"`{name}` must agree in both branches of an `if` on a tensor: {problem}",
                                            "", notes), test)


def compare_results(m: Machine, test: cst.CSTNode, one: Value, other: Value) -> bool:
    """Whether it reported that they differ."""
    problem = disagreement(one, other, ("one branch gives", "the other")) if _comparable(one, other) else None
    if problem:
        outer, m.visit = m.visit, Visit(test)
        m.report(BranchMismatch(f"both branches of an `if` on a tensor must give the same: {problem}", "",
                                [about(value, "one result") for value in (one, other)]))
        m.visit = outer
    return bool(problem)


def compare_returns(m: Machine, frame: Frame, test: cst.CSTNode) -> None:
    """For a function whose only choices were on tensors."""
    values = [value for _, value in frame.returns if value is not NO_RETURN]
    any(compare_results(m, test, one, other) for one, other in zip(values, values[1:]))


@contextmanager
def staged_loop(m: Machine, place: cst.CSTNode, turn: Callable[[], object]) -> Iterator[None]:
    """Around the evaluation of a loop that is traced. `turn` runs its body once."""
    before, began = dict(m.frame.scope.slots), next(clock)
    after: Variables = {}
    appended: list[tuple[List, Value, object]] = []

    def first_turn() -> None:
        nonlocal after
        outer, m.appended = m.appended, appended
        try:
            turn()
        finally:
            m.appended = outer
        after = dict(m.frame.scope.slots)

    m.apart(first_turn, keep_events=False)
    faults = {
        name: fault for name in before if name in after and (fault := _change(m, name, before[name], after[name]))
    }
    for name, fault in faults.items():
        _refuse(m, name, fault, place)
    yield
    for name, fault in faults.items():
        _refuse(m, name, fault, place)
    for target, item, where in appended:
        if target.born < began and isinstance(item, Tensor) and item.computed_at > began and not target.weak:
            target.trap = Trap(target.items, where, place)


def _change(m: Machine, name: str, before: Value, after: Value) -> Violation | None:
    if before is after or is_none(before) or not isinstance(after, Tensor) or not isinstance(before, (Tensor, Typed)):
        return None
    names = "before the loop it has", "after one turn"
    problem = (
        disagreement(before, after, names)
        or not m.mentions("set_loop_options")
        and change_of_shape(before, after, names)
    )
    if not problem:
        return None
    advice = "give it its final dtype and shape before the loop, or use `tf.autograph.experimental.set_loop_options`"
    return LoopVariables(f"`{name}` may not change in a loop over a tensor: {problem}", advice,
                         [about(before, "before the loop it"), about(after, "after one turn it")])
