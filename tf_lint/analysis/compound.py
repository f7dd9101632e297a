"""Compound statements that steer control: `if`, loops, `try`, `with` and `match`."""
from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Sequence

import libcst as cst

from tf_lint.analysis import flow, staging
from tf_lint.analysis.expressions import expects_failure, items_of
from tf_lint.analysis.machine import ANY_EXCEPTION, ASK_FOR_THE_RELEASE, STATEMENTS, Machine, handles
from tf_lint.analysis.objects import Class
from tf_lint.analysis.summary import captured_names, descendants, last_name
from tf_lint.models.context import LongLoop, Mode, Scoped
from tf_lint.models.graphs import tensors_in
from tf_lint.models.python.items import rows_of
from tf_lint.models.tracing.symbolic import is_symbolic
from tf_lint.models.tracing.traces import as_inputs
from tf_lint.models.violations import Violation
from tf_lint.values.base import UNKNOWN, Opaque, Unknown, Value, clock
from tf_lint.values.callables import Symbol
from tf_lint.values.containers import Items, Repeated, Tuple, length_of, members
from tf_lint.values.datasets import Dataset
from tf_lint.values.heap import Write
from tf_lint.values.tensors import Tensor

_MANY_TURNS = 10
_IMPORT_ERRORS = frozenset({"ImportError", "ModuleNotFoundError"})
_FALLBACK_TRIGGERS = ANY_EXCEPTION | ASK_FOR_THE_RELEASE | Violation.raises


def _run_else(m: Machine, node: cst.If | cst.Else | None) -> bool:
    return node is None or (if_(m, node) if isinstance(node, cst.If) else m.run(node.body))


@handles(STATEMENTS, cst.If)
def if_(m: Machine, node: cst.If) -> bool:
    arms = flow.as_arm(lambda: m.run(node.body)), flow.as_arm(lambda: _run_else(m, node.orelse))
    return flow.choose(m, node.test, arms, (node.body, node.orelse)) is not None


@handles(STATEMENTS, cst.For)
def for_(m: Machine, node: cst.For) -> bool:
    source = m.evaluate(node.iter)
    converts = isinstance(source, Tensor) and not source.symbolic and m.autograph is not False
    items = rows_of(source) if isinstance(source, Tensor) and converts else items_of(m, node.iter, source)
    m.frame.partial |= items == ()
    if items == () and m.sweeps:
        m.sweep(lambda: m.run(node.body))
    staged = (
        bool(m.autograph)
        and m.mode is Mode.GRAPH
        and (converts and is_symbolic(m, source) or isinstance(source, Dataset))
    )
    if staged:
        items = Repeated(m.heap.join(members(items)))
        as_inputs([items.element])
        for tensor in tensors_in([items.element]):
            tensor.computed_at = math.inf  # It is the loop's own.
    is_long = not staged and _has_many(source, items)

    def enter(item: Value) -> None:
        m.long_loop = LongLoop(next(clock), (item, *item.parts())) if is_long else outer
        m.assign(node.target, item)

    outer, loop = m.long_loop, flow.Repetition(m, lambda: m.run(node.body))
    first_turn = functools.partial(flow.Repetition(m, loop.body).turn, lambda: enter(members(items)[0]))
    with staging.staged_loop(m, node.iter, first_turn) if staged else contextlib.nullcontext():
        ends = loop.over(source, items, enter)
    m.long_loop = outer
    return loop.finish(ends, lambda: _run_else(m, node.orelse))


def _has_many(source: Value, items: Items) -> bool:
    length = length_of(items)
    return length >= _MANY_TURNS if length is not None else isinstance(source, Dataset)


@handles(STATEMENTS, cst.While)
def while_(m: Machine, node: cst.While) -> bool:
    loop = flow.Repetition(m, lambda: m.run(node.body))
    endless = last_name(node.test) == "True"

    def orelse() -> bool:
        return _run_else(m, node.orelse)

    for _ in range(1 if endless else flow.MAX_UNROLLED):
        m.statement_test = node.test
        test = flow.evaluate_test(m, node.test)
        if test.verdict is None or m.out_of_steps:
            break
        if not test.verdict or not loop.turn(lambda: None):
            m.frame.partial = True
            return loop.finish(not test.verdict, orelse)
    with staging.staged_loop(m, node.test, lambda: m.run(node.body)) if test.staged else contextlib.nullcontext():
        loop.settle(lambda: flow.blur(m, flow.evaluate_test(m, node.test)))
    return loop.finish(not endless, orelse)


@handles(STATEMENTS, cst.Try, cst.TryStar)
def try_(m: Machine, node: cst.Try | cst.TryStar) -> bool:
    handlers: Sequence[cst.ExceptHandler | cst.ExceptStarHandler] = node.handlers
    caught = [_exceptions(m, handler.type) for handler in handlers]
    expected = frozenset().union(*caught)
    if not expected.isdisjoint(ANY_EXCEPTION) and _only_imports(node.body):
        expected |= _IMPORT_ERRORS
    history: list[Write] = []
    returns = len(m.frame.returns)
    imports_work = False

    def attempt() -> bool:
        nonlocal history, imports_work
        with m.heap.recording() as history, m.catching(expected):
            alive = m.run(node.body)
        imports_work = _only_imports(node.body) and all(type(value) is Symbol for _, _, value in history[1::2])
        return alive and _run_else(m, node.orelse)

    def handle(handler: cst.ExceptHandler | cst.ExceptStarHandler, exceptions: frozenset[str]) -> bool:
        if imports_work:
            return False
        m.heap.blend(history)
        caution = m.caution
        m.caution = flow.doubting(m, guards_release=not exceptions.isdisjoint(_FALLBACK_TRIGGERS))
        if handler.name is not None:
            m.assign(handler.name.name, UNKNOWN)
        alive = m.run(handler.body)
        m.caution = caution
        return alive

    arms: list[Callable[[], bool]] = [attempt]
    arms += (functools.partial(handle, handler, caught[index]) for index, handler in enumerate(handlers))
    alive = flow.branch(m, list(map(flow.as_arm, arms))) is not None
    if node.finalbody is None:
        return alive
    if not alive:
        m.heap.blend(history)
    mark = m.heap.mark()
    alive &= m.run(node.finalbody.body)
    for path, _ in m.frame.returns[returns:]:  # The block runs on those ways out too.
        if path is not None:
            path.changes.update({cell: UNKNOWN if isinstance(value, Value) else value
                                 for cell, value in m.heap.path(mark).changes.items()})
    return alive


def _only_imports(block: cst.BaseSuite) -> bool:
    return all(isinstance(node, (cst.BaseSuite, cst.SimpleStatementLine, cst.Import, cst.ImportFrom))
               for node in descendants(block))


def _exceptions(m: Machine, node: cst.BaseExpression | None) -> frozenset[str]:
    """The names of the exceptions that a handler catches. One that we do not know may be any."""
    classes = UNKNOWN if node is None else m.evaluate(node)
    names = set()
    for cls in classes.parts() if isinstance(classes, Tuple) else [classes]:
        if isinstance(cls, Symbol):
            names.add(cls.name.rpartition(".")[2])
        elif not isinstance(cls, Class):
            return ANY_EXCEPTION
    return frozenset(names)


@handles(STATEMENTS, cst.With)
def with_(m: Machine, node: cst.With) -> bool:
    swallows = False
    with contextlib.ExitStack() as stack:
        for item in node.items:
            with m.in_mode(None):  # AutoGraph leaves these calls alone.
                manager = m.evaluate(item.item)
            name = last_name(item.item)
            swallows |= expects_failure(name)
            if isinstance(manager, Scoped):
                mode, entered = manager.mode, manager.entered
                manager.enter(m)
                stack.callback(manager.leave, m)
            else:  # It may be a graph's `as_default()`.
                mode, entered = Mode.EITHER if m.mode is not Mode.GRAPH or "eager" in name else None, Opaque()
                m.heap.escape([manager])
            stack.enter_context(m.in_mode(mode, m.autograph))
            if item.asname is not None:
                m.assign(item.asname.name, entered)
        if not swallows:
            return m.run(node.body)
        with m.heap.recording() as history, m.catching(ANY_EXCEPTION):
            flow.branch(m, [flow.as_arm(lambda: m.run(node.body))])
    m.heap.blend(history)
    return True


@handles(STATEMENTS, cst.Match)
def match(m: Machine, node: cst.Match) -> bool:
    def run(case: cst.MatchCase) -> bool:
        for name in captured_names(case.pattern):
            m.assign(name, UNKNOWN)
        if case.guard is not None:
            flow.blur(m, flow.evaluate_test(m, case.guard))
        return m.run(case.body)

    subject = m.evaluate(node.subject)
    m.heap.escape([subject])
    caution, jumps = m.caution, m.frame.jumps
    # Patterns are not matched, so a subject that is known may rule out any case.
    m.caution = caution._replace(hushed=caution.hushed or not isinstance(subject, Unknown))
    arms = [flow.as_arm(functools.partial(run, case)) for case in node.cases]
    flow.undecided(m, node.subject, flow.Test(None, (node.subject,)), [*arms, lambda: UNKNOWN])
    if m.frame.jumps == jumps:
        m.caution = caution
    return True
