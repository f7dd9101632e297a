"""Calling a value."""
from __future__ import annotations

import dataclasses

from tf_lint.analysis.attributes import find_in
from tf_lint.analysis.functions import call_function
from tf_lint.analysis.libraries import patched_at_will
from tf_lint.analysis.machine import Machine
from tf_lint.analysis.modules import Deferred, resolve, worth_resolving
from tf_lint.analysis.objects import Class, Function, Inherited, Instance
from tf_lint.analysis.rebinding import check_callee
from tf_lint.api.changes.members import LAYER
from tf_lint.api.signature import Signature
from tf_lint.models.context import Mode, Scoped
from tf_lint.models.graphs import DEFAULT_SESSION, staying_symbolic
from tf_lint.models.keras.arguments import check_layer_call
from tf_lint.models.keras.symbolic import builds_graph, check_operation
from tf_lint.models.registry import Model
from tf_lint.models.releases.calls import check_call
from tf_lint.models.releases.members import made_by
from tf_lint.models.tensorflow.data.members import call_on_unknown
from tf_lint.models.tensorflow.tracing import call_traced
from tf_lint.models.tracing.symbolic import check_arguments
from tf_lint.models.tracing.traces import check_randomness, computing
from tf_lint.models.violations import Violation
from tf_lint.values.base import UNKNOWN, Opaque, Unsure, Value
from tf_lint.values.callables import Arguments, Method, Partial, Symbol, Traced, Unconverted, Wrapper
from tf_lint.values.containers import Container, NamedTupleClass, Stream, Tuple
from tf_lint.values.keras import KerasObject, KerasValue, LayerFinder, symbolic_in

_LAYER_CALLS = frozenset({"Layer.__call__", "Network.__call__", f"inherited {LAYER}.__call__"})
# Each may return the very tensor that it gets.
_PASS_TENSORS_ON = ("tf.nest.", "tf.keras.Input", "tf.keras.layers.InputLayer")
_MAGIC_THAT_HIDES_STATE = ("__new__", "__getattribute__", "__setattr__")


def call(m: Machine, callee: Value, arguments: Arguments) -> Value:
    """Raises BindError if the arguments certainly do not fit, and any violation of a library function."""
    m.steps += 1
    if isinstance(callee, Symbol):
        return _call_library(m, callee.name, arguments, callee.surveyed)
    if type(callee) is Opaque or type(callee) is Inherited:  # The commonest case, and so ahead of the others.
        return _call_unseen(m, callee, arguments)
    if isinstance(callee, Deferred) and worth_resolving(m, arguments):
        callee = resolve(m, callee)
        if not isinstance(callee, Deferred):
            m.visit.as_written = False
            return call(m, callee, arguments)
    if isinstance(callee, Function):
        return call_function(m, callee, arguments)
    if isinstance(callee, Method):
        if isinstance(callee.function, Traced):
            return call_traced(m, callee.function, arguments.after(callee.receiver), bound=1)
        return call(m, callee.function, arguments.after(callee.receiver))
    if isinstance(callee, Traced):
        return call_traced(m, callee, arguments)
    if isinstance(callee, Partial):
        fixed, m.visit.as_written = callee.arguments, False
        return call(m, callee.function, Arguments(
            (*fixed.positional, *arguments.positional), {**fixed.keywords, **arguments.keywords}, arguments.unresolved))
    if isinstance(callee, Unconverted):
        with m.in_mode(None, autograph=False):
            return call(m, callee.function, arguments)
    if isinstance(callee, Class):
        return _instantiate(m, callee, arguments)
    if isinstance(callee, Instance) and callee.cls is not None:
        method = m.attribute(callee, "__call__")
        return call(m, method if isinstance(method, Method) else callee.unknown_attribute("__call__"), arguments)
    if isinstance(callee, NamedTupleClass) and not arguments.unresolved:
        signature = Signature(callee.fields, optional=frozenset(callee.defaults))
        given = {**callee.defaults, **signature.bind(arguments.positional, arguments.keywords).named}
        return Tuple(tuple(given[name] for name in callee.fields), callee)
    model = m.registry.member_of(type(callee), "__call__")
    if isinstance(model, str):
        return _call_library(m, model, arguments.after(callee))
    check_callee(m, callee)
    if isinstance(callee, LayerFinder):
        return KerasObject(LAYER)
    if isinstance(callee, KerasObject) and m.table.is_subclass(callee.cls, LAYER) and _is_symbolic_call(m, arguments):
        return KerasValue()
    return _call_unseen(m, callee, arguments)


def _call_unseen(m: Machine, callee: Value, arguments: Arguments) -> Value:
    call_unknown(m, [callee, *arguments.all(), m.library.slots.get(DEFAULT_SESSION, UNKNOWN)])
    return call_on_unknown(callee) if isinstance(callee, Opaque) else Opaque()


def call_unknown(m: Machine, values: list[Value]) -> None:
    if m.expects_failure:
        for value in values:
            while isinstance(value, Wrapper):
                value = value.function
            if isinstance(value, Function):
                m.excused.add(value.node)
    m.heap.escape(values)


def _is_symbolic_call(m: Machine, arguments: Arguments) -> bool:
    return m.defers and m.switches.only_keras(3) and symbolic_in(arguments.all()) is not None


def _call_library(m: Machine, name: str, arguments: Arguments, surveyed: bool = True) -> Value:
    visit, model = m.visit, m.registry.models.get(name)
    # A method that is named through its class has its receiver among the arguments.
    m.as_written = visit.as_written and (visit.api is None or m.table.kind(name) != "method")
    visit.as_written = False
    try:
        if m.mode is Mode.GRAPH or m.defers or name.startswith("builtins."):
            check_arguments(m, name, arguments)
            check_randomness(m, name)
        if surveyed:
            arguments = check_call(m, name, arguments, model.on_mismatch if model else None)
        is_layer = name in _LAYER_CALLS
        if is_layer and m.switches.only_keras(3) and m.as_written:
            check_layer_call(
                m, arguments.positional[0], dataclasses.replace(arguments, positional=arguments.positional[1:])
            )
        symbolic = _is_symbolic_call(m, arguments) and (
            is_layer or builds_graph(m.table, name) or check_operation(m, name, arguments))
    finally:
        m.as_written = True
    if symbolic:
        return staying_symbolic(m, lambda: _apply(m, model, name, arguments))
    if name.startswith(("tf.", "Layer.", "Variable.")) and not name.startswith(_PASS_TENSORS_ON):
        result = computing(m, arguments.all(), lambda: _apply(m, model, name, arguments), name)
    else:
        result = _apply(m, model, name, arguments)
    return made_by(m.table, name) or result if type(result) is Opaque and surveyed else result


def _apply(m: Machine, model: Model | None, name: str, arguments: Arguments) -> Value:
    if model is not None:
        try:
            return model.apply(m, name, arguments)
        except Unsure:
            pass
        except Violation as violation:
            violation.api = violation.api or name
            raise
    values = arguments.all()
    if name in ("builtins.setattr", "builtins.vars") and any(type(value) is Symbol for value in values[:1]):
        patched_at_will(m)
    if name.startswith(("tf.", "np.")) and not name.startswith("tf.nest."):
        values = _what_a_library_can_change(values)
    call_unknown(m, values)
    return Opaque()


def _what_a_library_can_change(values: list[Value]) -> list[Value]:
    """TensorFlow and NumPy leave lists and tensors as they are, but call functions and keep objects."""
    found, seen = list[Value](), set()
    while values:
        value = values.pop()
        if isinstance(value, (Function, Wrapper, Class, Instance, Stream, Opaque, Scoped)):
            found.append(value)
        elif isinstance(value, Container) and value not in seen:
            seen.add(value)
            values += value.parts()
    return found


def _instantiate(m: Machine, cls: Class, arguments: Arguments) -> Value:
    own_classes = [ancestor for ancestor in cls.order if isinstance(ancestor, Class)]
    if any(find_in(m, own_classes, name) for name in _MAGIC_THAT_HIDES_STATE):
        call_unknown(m, [cls, *arguments.all()])
        return UNKNOWN
    instance = Instance(cls)
    with m.in_mode(None):  # AutoGraph does not convert constructors.
        if cls.fields is not None:
            _fill_dataclass(m, instance, cls, cls.fields, arguments)
        elif any(ancestor.fields is not None for ancestor in own_classes):
            call_unknown(m, [instance, *arguments.all()])
        else:
            call(m, m.attribute(instance, "__init__"), arguments)
    return instance


def _fill_dataclass(m: Machine, instance: Instance, cls: Class, fields: tuple[str, ...], arguments: Arguments) -> None:
    given = Signature(fields).bind(arguments.positional, arguments.keywords, partial=True).named
    m.heap.escape(arguments.unresolved)
    for name in fields:
        default = UNKNOWN if arguments.unresolved else cls.slots.get(name, UNKNOWN)
        m.heap.write(instance, name, given.get(name, default))
    if "__post_init__" in cls.slots:
        call(m, m.attribute(instance, "__post_init__"), Arguments())
