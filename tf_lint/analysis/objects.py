"""The values that the user's own code defines: scopes, functions, classes, instances and modules."""
from __future__ import annotations

import builtins
import functools
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import libcst as cst

from tf_lint.analysis.summary import ScopeSummary, Summary
from tf_lint.api.signature import Signature
from tf_lint.models.violations import Violation
from tf_lint.source.tree import Tree
from tf_lint.values.base import MISSING, UNKNOWN, Holder, Kind, Opaque, Value
from tf_lint.values.callables import Traced
from tf_lint.values.heap import Heap, Joiner

BUILTIN_NAMES = frozenset(dir(builtins)) | {"exit", "quit"}
_ESCAPED = "<escaped>"
_RUNS_TESTS = re.compile(r"test\w*\.main\(")


class Scope(Holder):
    def __init__(self, summary: ScopeSummary, parent: Scope | None, module: Module) -> None:
        Holder.__init__(self, {})
        self.summary = summary
        self.parent = parent
        self.module = module
        self.volatile: set[str] = set()
        """Names that unknown code can rebind at any time."""

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def owner_of(self, name: str) -> Scope:
        """The scope in which the name is, or would be, bound."""
        if self.summary.declared.get(name):
            return self.module.scope
        scope = self
        while scope.parent is not None and name not in scope.summary.bound and name not in scope.slots:
            scope = scope.parent
        return scope

    def for_closures(self) -> Scope:
        """The scope that functions defined here close over."""
        return self

    def join_slot(self, key: Hashable, first: Any, second: Any, joiner: Joiner) -> Any:
        # Reading a variable that is not set raises, so only the path that sets it counts.
        if (first is MISSING or second is MISSING) and (self.parent is not None or key not in BUILTIN_NAMES):
            return second if first is MISSING else first
        return super().join_slot(key, first, second, joiner)


class ClassScope(Scope):
    def for_closures(self) -> Scope:
        return (self.parent or self).for_closures()


class Module(Value):
    always_true = True

    def __init__(self, tree: Tree, summary: Summary) -> None:
        self.tree = tree
        self.summary = summary
        self.scope = Scope(self.summary.scopes[tree.module], None, self)
        self.free_names = Opaque()
        """Its attributes stand for the names that are used and never bound."""
        self.has_unknown_names = False
        """Whether a star import may have bound any name at all."""

    @functools.cached_property
    def runs_a_program(self) -> bool:
        source = self.tree.source
        if source.filename.endswith("__init__.py") or _RUNS_TESTS.search(source.text):
            return False
        offers_nothing = not self.summary.function_names
        return source.may_be_script or offers_nothing or any(map(_runs_something, self.tree.module.body))


def _runs_something(statement: cst.CSTNode) -> bool:
    if type(statement) is cst.SimpleStatementLine:
        return any(type(part) is cst.Expr and type(part.value) is cst.Call for part in statement.body)
    return type(statement) in (cst.For, cst.While, cst.With)


class _Attributes(Value, Holder):
    """An object whose slots are its attributes."""

    @property
    def escaped(self) -> bool:
        return _ESCAPED in self.slots

    def join_slot(self, key: Hashable, first: Any, second: Any, joiner: Joiner) -> Any:
        return True if key == _ESCAPED else super().join_slot(key, first, second, joiner)

    def _escape_once(self, heap: Heap) -> bool:
        """Whether this is the first time."""
        first = not self.escaped
        if first:
            heap.write(self, _ESCAPED, True)
        return first


class Function(_Attributes):
    is_callable = always_true = True
    owner: Class | None = None
    traced: Traced | None = None
    """The `tf.function` that decorates it."""

    def __init__(self, node: cst.FunctionDef | cst.Lambda, scope: Scope, defaults: Mapping[str, Value]) -> None:
        Holder.__init__(self, {})
        self.node = self.origin = node
        self.scope = scope
        self.defaults = defaults
        self.summary = scope.module.summary.scopes[node]
        if type(node) is cst.FunctionDef:
            self.origin = node.name

    def describe(self) -> str:
        return f"`{self.node.name.value}`" if isinstance(self.node, cst.FunctionDef) else "a lambda"

    @property
    def signature(self) -> Signature:
        self.summary.signature = self.summary.signature or self._read_signature()
        return self.summary.signature

    def _read_signature(self) -> Signature:
        parameters = self.node.params
        star, double_star = (
            parameter.name.value if type(parameter) is cst.Param else None
            for parameter in (parameters.star_arg, parameters.star_kwarg))
        return Signature(
            tuple(parameter.name.value for parameter in (*parameters.posonly_params, *parameters.params)),
            tuple(parameter.name.value for parameter in parameters.kwonly_params),
            frozenset(self.defaults), star, double_star, len(parameters.posonly_params))

    def forget(self, heap: Heap) -> Iterable[Value]:
        """Unknown code may call it at any time from now on."""
        if not self._escape_once(heap):
            return ()
        for name in self.summary.rebinds:
            for scope in {self.scope.owner_of(name), self.scope.module.scope}:
                scope.volatile.add(name)
                heap.widen([(scope, name)])
        outer = (self.scope.owner_of(name).slots.get(name) for name in self.summary.touches - self.summary.bound.keys())
        return [*filter(None, outer), *self.defaults.values()]


class Class(_Attributes):
    is_callable = always_true = True
    fields: tuple[str, ...] | None = None
    """For a dataclass, the parameters of its constructor."""

    def __init__(self, name: str, bases: Sequence[Value], namespace: dict[str, Value]) -> None:
        Holder.__init__(self, namespace)
        self.name = name
        self.order: list[Value] = [self, *_linearize(bases)]
        """The method resolution order. What is not a Class in it is a library's class, or unknown."""

    def describe(self) -> str:
        return f"`{self.name}`"

    def forget(self, heap: Heap) -> Iterable[Value]:
        if not self._escape_once(heap):
            return ()
        return [*self.order[1:], *(value for value in self.slots.values() if isinstance(value, Value))]


def _linearize(bases: Sequence[Value]) -> list[Value]:
    """Each class at its last place in a depth-first walk, which is Python's order in all but contrived cases."""
    walk = [ancestor for base in bases for ancestor in (base.order if isinstance(base, Class) else [base])]
    return list(dict.fromkeys(reversed(walk)))[::-1]


class Instance(_Attributes):
    def __init__(self, cls: Class | None, at_least: Class | None = None) -> None:
        Holder.__init__(self, {})
        self.cls = cls
        """None for the `self` of a method that is checked on its own."""
        self.at_least = at_least
        """The class that defines that method."""
        self._unknown: dict[str, Inherited] = {}

    def describe(self) -> str:
        return f"a {self.cls.name}" if self.cls else "?"

    def unknown_attribute(self, name: str) -> Opaque:
        if name not in self._unknown:
            self._unknown[name] = Inherited(self)
        return self._unknown[name]

    def forget(self, heap: Heap) -> Iterable[Value]:
        if not self._escape_once(heap) and len(self.slots) == 1 and self.cls is None:
            return ()
        known = {
            name: value
            for name, value in self.slots.items()
            if name != _ESCAPED and value is not UNKNOWN and not isinstance(value, Opaque)
        }
        for name in known:
            heap.write(self, name, UNKNOWN)
        return [*known.values(), *filter(None, [self.cls])]


class Inherited(Opaque):
    """An attribute that we know nothing of. It may be a method, and so hold on to its instance."""

    inert = False

    def __init__(self, instance: Instance) -> None:
        super().__init__()
        self.instance = instance

    def forget(self, heap: Heap) -> Iterable[Value]:
        return (self.instance,)


class Refused(Kind):
    """Stands for a variable that AutoGraph refuses if it is ever read."""

    def __init__(self, violation: Violation, place: cst.CSTNode) -> None:
        self.violation = violation
        self.place = place

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        return None


class Super(Value):
    def __init__(self, instance: Instance, after: Class) -> None:
        self.instance = instance
        self.after = after

    def forget(self, heap: Heap) -> Iterable[Value]:
        return (self.instance,)
