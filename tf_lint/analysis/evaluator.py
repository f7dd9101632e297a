"""Puts the parts of the evaluator together, as the context that models see."""
from __future__ import annotations

from collections.abc import Callable, Sequence

import libcst as cst

from tf_lint.analysis import attributes, calls, compound, comprehensions, definitions, flow, statements
from tf_lint.analysis.machine import Machine
from tf_lint.analysis.modules import resolve
from tf_lint.analysis.objects import Class, Function, Instance, Super
from tf_lint.models.context import Mode
from tf_lint.models.python import items
from tf_lint.values.base import UNKNOWN, Typed, Value
from tf_lint.values.callables import Arguments, Method, Traced
from tf_lint.values.containers import Container, Items
from tf_lint.values.tensors import Shaped

# Importing these fills the machine's dispatch tables.
_HANDLERS = compound, comprehensions, definitions


class Evaluator(Machine):
    def assign(self, target: cst.BaseExpression, value: Value) -> None:
        statements.assign(self, target, value)

    def call(self, function: Value, arguments: Arguments) -> Value:
        return calls.call(self, function, arguments)

    def either(self, arms: Sequence[Callable[[], Value]]) -> Value:
        call = self.visit.call
        node = call.args[0].value if call and call.args else self.visit.node
        # A graph traces every arm, whatever the test is about.
        test = flow.Test(None, staged=True) if self.mode is Mode.GRAPH else flow.test_of(UNKNOWN, node)
        return flow.undecided(self, node, test, arms) or UNKNOWN

    def parameters_of(self, function: Value) -> Sequence[str] | None:
        function = resolve(self, function)
        while isinstance(function, (Method, Traced)):
            function = function.function
        if not isinstance(function, Function):
            return None
        return function.signature.positional + function.signature.keyword_only

    def requires(self, function: Value, parameter: str) -> bool:
        function = function.function if isinstance(function, Method) else function
        return isinstance(function, Function) and parameter in function.signature.required

    def iterate(self, value: Value) -> Items:
        return items.iterate(self, value)

    def attribute(self, value: Value, name: str) -> Value:
        return attributes.get_attribute(self, value, name)

    def has_attribute(self, value: Value, name: str) -> bool | None:
        return attributes.has_attribute(self, value, name)

    def set_attribute(self, value: Value, name: str, content: Value) -> None:
        attributes.set_attribute(self, value, name, content)

    def sets_attribute(self, name: str) -> bool:
        return name in self.module.summary.set_on_others or name in self.frame.scope.module.summary.set_on_others

    def is_instance(self, value: Value, cls: Value) -> bool | None:
        if not isinstance(cls, Class):
            return None
        if isinstance(value, Instance) and value.cls is not None and cls in value.cls.order:
            return True
        own_only = all(isinstance(base, Class) for base in cls.order)
        return False if own_only and isinstance(value, (Typed, Container, Shaped)) else None

    def super_object(self, *explicit: Value) -> Value:
        function = self.frame.function
        if not explicit and function is not None and function.owner is not None:
            explicit = function.owner, next(iter(self.frame.arguments.values()), UNKNOWN)
        if len(explicit) == 2 and isinstance(explicit[0], Class) and isinstance(explicit[1], Instance):
            return Super(explicit[1], explicit[0])
        self.heap.escape([*explicit, *list(self.frame.arguments.values())[:1]])
        return UNKNOWN

    def forget_variables(self) -> None:
        flow.forget_variables(self, [self.frame.scope.module.scope])
