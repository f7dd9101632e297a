"""`def` and `class` statements."""
from __future__ import annotations

import libcst as cst

from tf_lint.analysis.attributes import keras_base
from tf_lint.analysis.calls import call
from tf_lint.analysis.expressions import attempt, expects_failure
from tf_lint.analysis.facts import Visit
from tf_lint.analysis.functions import define_function
from tf_lint.analysis.machine import STATEMENTS, Machine, handles
from tf_lint.analysis.modules import Deferred, may_get_instances, resolve
from tf_lint.analysis.objects import Class, ClassScope, Function
from tf_lint.analysis.summary import children, descendants, last_name, words_in
from tf_lint.analysis.variables import bind
from tf_lint.api.changes.members import LAYER
from tf_lint.api.releases import FIRST_WITH_KERAS_3
from tf_lint.models.keras.arguments import check_flags_have_defaults
from tf_lint.models.python.records import ENUMS, enum_member
from tf_lint.models.releases.changed_meaning import crosses
from tf_lint.values.base import UNKNOWN, Value
from tf_lint.values.callables import Arguments, Symbol, Traced, Wrapper
from tf_lint.values.containers import NamedTupleClass


@handles(STATEMENTS, cst.FunctionDef)
def function_definition(m: Machine, node: cst.FunctionDef) -> bool:
    function = define_function(m, node)
    _evaluate_annotations(m, node)
    decorated = _decorated(m, node, function)
    wrapper = decorated
    while isinstance(wrapper, Wrapper):
        if isinstance(wrapper, Traced) and wrapper.function is function:
            function.traced = wrapper
        wrapper = wrapper.function
    bind(m, node.name.value, decorated, node.name)
    return True


def _evaluate_annotations(m: Machine, node: cst.FunctionDef) -> None:
    """Only their dotted names, which is where a removed one fails."""
    pending = list(m.frame.scope.module.summary.scopes[node].annotations)
    while pending and (m.migration or not m.mentions("annotations")):
        part = pending.pop()
        if type(part) is cst.Attribute:
            m.evaluate(part)
        else:
            pending += children(part)


def _decorated(m: Machine, node: cst.FunctionDef | cst.ClassDef, value: Value) -> Value:
    for decorator in reversed(node.decorators):
        syntax = decorator.decorator
        if not m.migration and (
            expects_failure(last_name(syntax)) or m.frame.scope.module.summary.probes_release(syntax)
        ):
            m.excused.update(inner for inner in descendants(node) if isinstance(inner, cst.FunctionDef))
        value = attempt(m, Visit(syntax), call, m.evaluate(syntax), Arguments([value]))
    return value


@handles(STATEMENTS, cst.ClassDef)
def class_definition(m: Machine, node: cst.ClassDef) -> bool:
    bases = [UNKNOWN if base.star else m.evaluate(base.value) for base in node.bases]
    if any(isinstance(base, Deferred) for base in bases) and may_get_instances(m, node.name.value):
        bases = [resolve(m, base) for base in bases]
    bases = [base if isinstance(base, (Class, Symbol)) else UNKNOWN for base in bases]
    if any(last_name(keyword.value) != "ABCMeta" for keyword in node.keywords):
        bases.append(UNKNOWN)
    outer, first_defined = m.frame.scope, len(m.defined)
    scope = m.frame.scope = ClassScope(outer.module.summary.scopes[node], outer.for_closures(), outer.module)
    m.run(node.body)
    m.frame.scope = outer
    cls = Class(node.name.value, bases, _members(scope, bases))
    for member in (*scope.slots.values(), *m.defined[first_defined:]):
        while isinstance(member, Wrapper):
            member = member.function
        if isinstance(member, Function) and member.owner is None and member.born > scope.born:
            member.owner = cls
    if crosses(m, FIRST_WITH_KERAS_3) and m.table.is_subclass(keras_base(m, cls) or "", LAYER) and "call" in cls.slots:
        m.record(visit := Visit(node.name))  # Its callers may be out of sight.
        outer_visit, m.visit = m.visit, visit
        check_flags_have_defaults(m, cls.slots["call"], ())
        m.visit = outer_visit
    value: Value = cls
    if any(isinstance(base, Symbol) and base.name == "typing.NamedTuple" for base in bases):
        value = _named_tuple(node, cls)
    if not _make_dataclass(m, node, cls):
        value = _decorated(m, node, value)
    bind(m, node.name.value, value, node.name)
    return True


def _members(scope: ClassScope, bases: list[Value]) -> dict[str, Value]:
    kinds = [base.name for base in bases if isinstance(base, Symbol) and base.name.startswith("enum.")]
    if not kinds:
        return dict(scope.slots)
    plain = len(bases) == 1 and kinds[0] in ENUMS and scope.slots.keys().isdisjoint(("__new__", "__init__"))
    return {
        name: enum_member(name, value, "Int" in kinds[0]) if plain else UNKNOWN for name, value in scope.slots.items()
    }


def _annotated(node: cst.ClassDef) -> list[cst.AnnAssign]:
    return [part for line in children(node.body) for part in children(line) if isinstance(part, cst.AnnAssign)]


def _make_dataclass(m: Machine, node: cst.ClassDef, cls: Class) -> bool:
    """Only for a plain one: with no base, and no field that its constructor may leave out."""
    decorator = node.decorators[0].decorator if len(node.decorators) == 1 and not node.bases else None
    function = decorator.func if isinstance(decorator, cst.Call) else decorator
    value = m.evaluate(function) if function is not None and last_name(function) == "dataclass" else None
    special = {"ClassVar", "InitVar", "KW_ONLY"}
    if (
        not isinstance(value, Symbol)
        or "__init__" in cls.slots
        or not {"init", "kw_only"}.isdisjoint(m.frame.scope.module.summary.words)
        or any(not special.isdisjoint(words_in(field.annotation.annotation)) for field in _annotated(node))
    ):
        return False
    cls.fields = tuple(last_name(field.target) for field in _annotated(node))
    return True


def _named_tuple(node: cst.ClassDef, cls: Class) -> Value:
    """Unknown if it has methods."""
    fields = tuple(last_name(field.target) for field in _annotated(node))
    return NamedTupleClass(cls.name, fields, cls.slots) if fields and cls.slots.keys() <= set(fields) else UNKNOWN
