"""Analyses a module: first its top level, then each function that this left unchecked."""
from __future__ import annotations

import contextlib
from dataclasses import dataclass

import libcst as cst

from tf_lint.analysis.attributes import find_in, keras_base
from tf_lint.analysis.evaluator import Evaluator
from tf_lint.analysis.facts import Facts, Fault, Loss, Observation, Visit
from tf_lint.analysis.functions import call_function, run_frame
from tf_lint.analysis.machine import MOST_CREDIT, Caution, Event, Frame, Suspicion
from tf_lint.analysis.objects import Class, Function, Instance, Module, Scope
from tf_lint.analysis.parsing import parse_checked
from tf_lint.analysis.statements import as_annotated
from tf_lint.analysis.summary import last_name
from tf_lint.api.changes.members import LAYER
from tf_lint.api.table import Table
from tf_lint.models.context import Mode
from tf_lint.models.keras.layer import Layer
from tf_lint.models.keras.networks import Network
from tf_lint.models.tensorflow.tracing import inputs_from_signature
from tf_lint.models.tracing.traces import as_inputs, tracing
from tf_lint.settings import Migration
from tf_lint.source.loader import ModuleLoader
from tf_lint.source.text import Source
from tf_lint.source.tree import Span, Tree
from tf_lint.values.base import MISSING, UNKNOWN, Opaque, Value
from tf_lint.values.callables import Arguments, Symbol
from tf_lint.values.containers import ANY_ITEMS, Dict, Entries, Seq, Tuple
from tf_lint.values.heap import Cell, Write
from tf_lint.values.keras import KerasObject, KerasShape, TrainingFlag

_GRAPH_WORDS = frozenset({"Session", "InteractiveSession", "placeholder"})


@dataclass
class _Run:
    """The events of the top level, or of a function that was checked on its own."""

    function: Function | None
    outermost: Function | None
    events: list[Event]


class ModuleVisitor(cst.CSTVisitor):
    """Takes over at the root, since the evaluator visits nodes in the order, and as often, as they run."""

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__()
        self.m = evaluator
        self.runs: list[_Run] = []
        self._selves: dict[Class, Instance] = {}

    def visit_Module(self, node: cst.Module) -> bool:
        m = self.m
        m.library.slots["mode"] = self._first_mode()
        m.library.slots["own mode"] = Mode.EAGER if self._is_eager_script() else Mode.EITHER
        with m.heap.recording() as history:
            m.run(node)
        functions = self._end_run(None, None, history)
        m.heap.widen((m.module.scope, name) for name in m.module.scope.summary.rebinds if name in m.module.scope.slots)
        changed = [cell for function in functions for cell in self._check_apart(function)]
        # What one function changes, another cannot rely on. Only a fault that depends on it is worth a second look.
        patches = any(holder is m.library and not isinstance(key, str) or type(holder.slots.get(key)) is Symbol
                      for holder, key in changed)
        doubtful = {run.outermost for run in self.runs for event in run.events if type(event) is Fault and (
            patches or m.migration or event.violation.concerns_values or not event.violation.concerns_api)} - {None}
        if doubtful and changed:
            m.heap.widen(changed)
            self.runs = [run for run in self.runs if run.outermost not in doubtful]
            for function in functions:
                if function in doubtful:
                    m.step_limit = m.steps + MOST_CREDIT
                    self._check_apart(function, again=True)
        return False

    def _first_mode(self) -> Mode:
        words = self.m.words
        if self.m.table.release.major == 1:
            return Mode.EITHER if "enable_eager_execution" in words else Mode.GRAPH
        return Mode.EAGER if words.isdisjoint(_GRAPH_WORDS) else Mode.EITHER  # Another module may have switched.

    def _is_eager_script(self) -> bool:
        """A module that runs nothing may be imported once the mode is switched."""
        runs = not self.m.module.summary.words.isdisjoint(("Session", "InteractiveSession", "print"))
        return self.m.table.release.major >= 2 and runs and self.m.words.isdisjoint(("as_default", "graph"))

    def _end_run(self, function: Function | None, outermost: Function | None, history: list[Write]) -> list[Function]:
        """Keep the events, and return the functions that the run defined, likely callers first.

        Those may be called at any time, so they can trust only what was bound once and never changed.
        """
        m = self.m
        self.runs.append(_Run(function, outermost, [event for _, event in m.log]))
        functions = list({inner.node: inner for inner in m.defined}.values())[::-1]
        m.log, m.defined = [], []
        if functions:
            m.heap.blend(write for write in history if write[2] is not MISSING)
        return functions

    def _check_apart(self, function: Function, again: bool = False) -> list[Cell]:
        """Check a function and leave no trace. Returns the cells outside it that it changed."""
        mark = self.m.heap.mark()
        self._check(function, function, again)
        changed = [(holder, key) for holder, key, _ in self.m.heap.writes_since(mark)
                   if not (isinstance(holder, Instance) and holder.cls is None)]
        self.m.heap.undo(mark)
        return changed

    def _check(self, function: Function, outermost: Function, again: bool) -> None:
        m = self.m
        if function.node in m.excused or function.node in m.covered and not again:
            return
        start = m.heap.mark()
        m.caution, m.began = Caution(), start.time
        m.frame = Frame(function.scope, start)
        arguments, traced = self._unknown_arguments(function), function.traced
        m.visit = Visit(function.node.name if isinstance(function.node, cst.FunctionDef) else function.node)
        if traced:
            as_inputs(arguments.values())

        def run() -> Value:
            scope = Scope(function.summary, function.scope, m.module)
            return run_frame(m, Frame(scope, m.heap.mark(), function, arguments=arguments), function)

        mode = m.switches.traced_mode if traced else Mode.EITHER
        recording = m.heap.recording() if function.summary.has_closures else contextlib.nullcontext(list[Write]())
        with m.in_mode(mode, traced.autograph if traced and mode is Mode.GRAPH else None), recording as history:
            tracing(m, run)
        for inner in self._end_run(function, outermost, history):
            mark = m.heap.mark()
            self._check(inner, outermost, again)
            m.heap.widen([(holder, key) for holder, key, _ in m.heap.writes_since(mark)])

    def _unknown_arguments(self, function: Function) -> dict[str, Value]:
        signature, node = function.signature, function.node
        arguments = {parameter.name.value: as_annotated(self.m, Opaque(), parameter.annotation)
                     for parameter in function.summary.parameters}
        names = list(signature.positional)
        decorators = {last_name(item.decorator) for item in getattr(node, "decorators", ())}
        if function.owner is not None and names and "staticmethod" not in decorators:
            name = names.pop(0)
            if "classmethod" not in decorators:
                arguments[name] = self._self_for(function, function.owner)
            arguments.update(self._given_by_keras(function.owner, last_name(getattr(node, "name", node)), names))
        if function.traced is not None:
            arguments.update(zip(names, inputs_from_signature(self.m, function.traced)))
        if signature.star:
            arguments[signature.star] = Tuple(ANY_ITEMS)
        if signature.double_star:
            arguments[signature.double_star] = Dict(Entries({}, complete=False))
        return arguments

    def _given_by_keras(self, cls: Class, method: str, parameters: list[str]) -> dict[str, Value]:
        base = keras_base(self.m, cls)
        if base is None or not self.m.switches.only_keras(3) or not self.m.table.is_subclass(base, LAYER):
            return {}
        if method in ("build", "compute_output_shape") and self.m.migration:  # The program may call it otherwise.
            return {name: KerasShape() for name in parameters[:1]}
        return {"training": TrainingFlag()} if method == "call" and "training" in parameters else {}

    def _self_for(self, method: Function, cls: Class) -> Instance:
        """A migration needs to know which attributes hold Keras's objects, so it runs the constructor for those."""
        m, instance = self.m, self._selves.setdefault(cls, Instance(None, cls))
        constructor = find_in(m, cls.order, "__init__")
        if m.migration is None or not isinstance(constructor, Function) or constructor is method:
            return instance
        made, events, marks = Instance(cls), len(m.log), (set(m.called), set(m.covered))
        call_function(m, constructor, Arguments([made], unresolved=(UNKNOWN,)))
        del m.log[events:]
        m.called, m.covered = marks
        for name, value in list(made.slots.items()):
            parts = list(value.parts()) if isinstance(value, Seq) else [value]
            if parts and all(isinstance(part, (Layer, Network, KerasObject, Instance)) for part in parts):
                m.heap.write(instance, name, value)
        return instance

    def facts(self) -> Facts:
        facts = Facts(self.m.module.tree, self.m.module.summary, self.m.table,
                      self.m.migration.exported if self.m.migration else frozenset(),
                      [module.tree for module in self.m.imported.values() if isinstance(module, Module)])
        if not self.m.observe and all(set(map(type, run.events)) <= {Visit} for run in self.runs):
            return facts
        visits: list[tuple[bool, Visit]] = []
        observed: set[cst.CSTNode] = set()
        for run in self.runs:
            if run.function is not None and run.function.node in self.m.excused:
                continue
            # With real calls to go by, a check with unknown arguments says nothing about how the function is used.
            extra = run.function is not None and run.function.node in self.m.called
            for event in run.events:
                if type(event) is Visit:
                    visits.append((extra, event))
                    continue
                if isinstance(event, Suspicion) and event.value.used_as_dataset:
                    event = event.fault
                if isinstance(event, Fault) and not (extra and event.violation.depends_on_order):
                    facts.faults.append(event)
                elif isinstance(event, Observation) and not (extra and event.node in observed):
                    facts.observations.append(event)
                    observed.update(() if extra else [event.node])
                elif isinstance(event, Loss) and not extra:
                    facts.losses.append(event)
        if self.m.observe:
            facts.library_calls = {visit.node: visit.api for _, visit in visits if visit.api}
        for fault in facts.faults:
            facts.visits[fault.visit.node] = []
            if isinstance(place := getattr(fault.violation.remedy, "origin", None), cst.CSTNode):
                facts.visits[place] = []
        for wanted in (False, True):
            unvisited = {node for node, found in facts.visits.items() if not found}
            for extra, visit in visits:
                if extra is wanted and visit.node in unvisited:
                    facts.visits[visit.node].append(visit)
        return facts


def analyse(source: Source, table: Table, loader: ModuleLoader | None = None, observe: bool = False,
            keras: int | None = None, migration: Migration | None = None) -> Facts:
    """With `observe`, the facts include the values of names and calls. `keras` is the setting of that name."""
    facts = _facts(source, table, loader, observe, keras, migration)

    def own_faults(tree: Tree) -> set[Span]:
        found = _facts(tree.source, table, loader, False, keras, None)
        return {found.tree.span(fault.visit.node) for fault in found.faults}

    # What another module gets wrong whatever it is given is reported there.
    others = dict.fromkeys(tree for fault in facts.faults for tree, _ in fault.elsewhere)
    theirs = {tree: own_faults(tree) for tree in others}
    facts.faults = [fault for fault in facts.faults
                    if not any(tree.span(node) in theirs[tree] for tree, node in fault.elsewhere)]
    return facts


def _facts(source: Source, table: Table, loader: ModuleLoader | None, observe: bool, keras: int | None,
           migration: Migration | None) -> Facts:
    saved_paths = migration.saved_paths if migration else {}
    tree, summary = parse_checked(source, loader)
    while True:
        visitor = ModuleVisitor(Evaluator(Module(tree, summary), table, loader, observe, keras, migration))
        visitor.m.saved_paths, known = saved_paths, len(saved_paths)
        tree.module.visit(visitor)
        # A load may have been met before the save that it matches.
        if len(saved_paths) == known or not visitor.m.loaded_paths:
            return visitor.facts()
