"""Reading and setting attributes."""
from __future__ import annotations

from collections.abc import Sequence

from tf_lint.analysis import modules
from tf_lint.analysis.libraries import library_member, quietly
from tf_lint.analysis.machine import Machine, Suspicion
from tf_lint.analysis.objects import Class, Function, Instance, Super
from tf_lint.analysis.rebinding import note_rebinding
from tf_lint.api.changes.members import MODEL, OPTIMIZER, REWRITES
from tf_lint.models.keras.arguments import check_tracking
from tf_lint.models.python.records import Namespace
from tf_lint.models.registry import call_back
from tf_lint.models.releases import members
from tf_lint.models.tensorflow.data.members import LEGACY_MEMBERS, has_member, legacy_member
from tf_lint.values.base import UNKNOWN, Detached, Opaque, Typed, Unknown, Value
from tf_lint.values.callables import ClassMethod, Gone, Method, Property, StaticMethod, Symbol, Traced, Unconverted
from tf_lint.values.containers import List, Tuple
from tf_lint.values.datasets import Dataset
from tf_lint.values.keras import KerasObject
from tf_lint.values.tensors import Dimension, Shaped

WATCHED_MEMBERS = members.WATCHED.union(LEGACY_MEMBERS)
_PLAIN_BASES = frozenset({"builtins.object", "abc.ABC"})
_LAYER = "tf.keras.layers.Layer"
_CHANGED_IN_KERAS_3 = frozenset({*REWRITES, "add_metric", "add_update", "add_weight", "optimizer"})


def get_attribute(m: Machine, value: Value, name: str) -> Value:
    if type(value) is Instance:  # The commonest case. An imported one is met below, once it is resolved.
        return _of_instance(m, value, name)
    if isinstance(value, (Symbol, Gone)):
        return library_member(m, value, name, m.visit.node)
    if isinstance(value, modules.ProjectModule):
        return modules.member(m, value, name)
    value = modules.resolve(m, value)
    if isinstance(value, Unknown) and not m.registry.member_of(type(value), name):
        return _of_unknown(m, value, name)
    if isinstance(value, Instance):
        return _of_instance(m, value, name)
    if isinstance(value, Super):
        order = value.instance.cls.order if value.instance.cls else []
        later = order[order.index(value.after) + 1:] if value.after in order else [UNKNOWN]
        return _bound(m, value.instance, name, later)
    if isinstance(value, Class):
        return _of_class(m, value, name)
    reader = m.registry.member_of(type(value), name)
    if isinstance(reader, str):
        return Method(Symbol(reader), value)
    if reader is not None:
        return reader(m, value, name)
    if not isinstance(value, Shaped):
        m.heap.escape([value])
    return UNKNOWN


def _of_unknown(m: Machine, value: Unknown, name: str) -> Value:
    if not isinstance(value, Opaque):
        value = Opaque()
    members.member_of_unknown(m, value, name)
    if name in LEGACY_MEMBERS and not _own_member(m, name):
        violation = legacy_member(m, name)
        fault = violation and m.fault_for(violation)
        if violation and fault:
            violation.certain = False
            m.record(Suspicion(value, fault))
    return value.attribute(name)


def _own_member(m: Machine, name: str) -> bool:
    """Whether the file has a class of its own that looks like a dataset with this member."""
    summary = m.module.summary
    return name in summary.function_names or name in summary.set_on_self and not summary.function_names.isdisjoint(
        {"batch", "shuffle", "repeat", "map"})


def find_in(m: Machine, order: Sequence[Value], name: str) -> Value | None:
    """What the first of these classes has under the name. Unknown if a foreign class may have it."""
    for cls in order:
        if isinstance(cls, Class):
            if name in cls.slots:
                member: Value = cls.slots[name]
                return member
        elif not isinstance(cls, Symbol):
            return UNKNOWN
        elif cls.name not in _PLAIN_BASES:
            return _inherited(m, cls.name, name)
    return None


def _inherited(m: Machine, base: str, name: str) -> Value:
    """A model of the member holds for the class that declares it, and for Keras's `Layer` and `Model` below it."""
    for cls in {"tf.keras.Model": (base, _LAYER, "tf.Module"), _LAYER: (base, "tf.Module")}.get(base, (base,)):
        member = f"inherited {cls}.{name}"
        if member in m.registry.constants:
            return m.registry.constants[member](m)
        if member in m.registry.models:
            return Symbol(member)
    return UNKNOWN


def _of_instance(m: Machine, instance: Instance, name: str) -> Value:
    own: Value | None = instance.slots.get(name)
    if own is not None:
        return instance.unknown_attribute(name) if own is UNKNOWN else own
    if name == "__dict__":
        m.heap.escape([instance])
    if name in _CHANGED_IN_KERAS_3 and (found := _from_keras_base(m, instance, name)) is not None:
        return found
    if instance.cls is None:
        return instance.unknown_attribute(name)
    return instance.cls if name == "__class__" else _bound(m, instance, name, instance.cls.order)


def keras_base(m: Machine, cls: Class | None) -> str | None:
    """The class of Keras that it derives from, through the program's own classes alone."""
    first = next((base for base in (cls.order if cls else ()) if not isinstance(base, Class)), None)
    return first.name if isinstance(first, Symbol) and first.surveyed and first.name.startswith("tf.keras") else None


def _from_keras_base(m: Machine, instance: Instance, name: str) -> Value | None:
    cls = instance.cls or instance.at_least
    base = keras_base(m, cls)
    if cls is not None and base is not None and name == "optimizer":
        own = name in m.module.summary.set_on_self
        return KerasObject(OPTIMIZER) if m.table.is_subclass(base, MODEL) and not own else None
    if cls is None or base is None or m.defines(name):
        return None
    if name == "add_weight" and m.table.is_subclass(base, _LAYER):
        return Method(Symbol(f"inherited {_LAYER}.add_weight"), instance)
    if name == "add_metric":
        return members.member_of_class(m, instance, base, name)
    # With more bases, another may have it.
    alone = sum(not isinstance(ancestor, Class) for ancestor in cls.order) == 1
    return members.removed_member(m, base, name) if alone and (instance.cls or m.migration) else None


def _bound(m: Machine, instance: Instance, name: str, order: Sequence[Value]) -> Value:
    member = find_in(m, order, name)
    if isinstance(member, Property):
        with m.in_mode(None):
            return call_back(m, member.function, instance)
    if isinstance(member, (Function, Traced, Unconverted)) or isinstance(member, Symbol) and " " in member.name:
        return Method(member, instance)
    if member is None and name == "__init__":
        return Method(
            Symbol("inherited tf.Module.__init__"), instance
        )  # Like `object`'s, it sets nothing that we read.
    if type(member) is Detached:
        return Opaque()
    if member is None or instance.cls is None or isinstance(member, Unknown):
        return instance.unknown_attribute(name)
    if instance.escaped and not isinstance(member, (StaticMethod, ClassMethod)):
        return instance.unknown_attribute(name)
    return _as_class_member(m, instance.cls, member)


def _of_class(m: Machine, cls: Class, name: str) -> Value:
    member = find_in(m, cls.order, name)
    if member is None or isinstance(member, (Unknown, Property)):
        m.heap.escape([cls, *filter(None, [member])])
        return UNKNOWN
    return _as_class_member(m, cls, member)


def _as_class_member(m: Machine, cls: Class, member: Value) -> Value:
    if isinstance(member, (StaticMethod, ClassMethod)):
        return member.function if isinstance(member, StaticMethod) else Method(member.function, cls)
    # An unknown base may have a metaclass that turns data into something else, as `Enum` does.
    foreign = cls.escaped or any(isinstance(base, Unknown) for base in cls.order)
    if isinstance(member, Instance) or foreign and not isinstance(member, (Function, Traced, Symbol, Class)):
        m.heap.escape([member])
        return UNKNOWN
    return member


def has_attribute(m: Machine, value: Value, name: str) -> bool | None:
    if isinstance(value, Symbol):
        if (value.name, name) in m.library.slots or not value.surveyed:
            return None
        return m.table.has_member(value.name, name)
    if isinstance(value, Dataset):
        return has_member(m, value, name)
    if isinstance(value, Instance):
        member = value.slots.get(name) or (find_in(m, value.cls.order, name) if value.cls else None)
        return None if member is None or isinstance(member, Unknown) else True
    if isinstance(value, Typed) and not isinstance(value, Dimension):
        return hasattr(value.kind, name)
    if isinstance(value, List) or isinstance(value, Tuple) and value.kind is None:
        return hasattr(list if isinstance(value, List) else tuple, name)
    return True if isinstance(value, Shaped) and name in ("shape", "dtype") else None


def set_attribute(m: Machine, target: Value, name: str, value: Value) -> None:
    members.set_member(m, target, name)
    if m.migration and isinstance(target, Instance):
        cls = target.cls or target.at_least
        check_tracking(m, [base.name for base in (cls.order if cls else ()) if isinstance(base, Symbol)], value)
    if isinstance(target, Symbol):
        note_rebinding(m, quietly(m, target, name), f"{target.name}.{name}", value, m.visit.node)
        m.heap.write(m.library, (target.name, name), value)
    elif isinstance(target, modules.ProjectModule):
        module = target.source and modules.evaluated(m, target.source)
        if module:
            m.heap.write(module.scope, name, value)
        elif target.source:
            m.imported[target.source.filename] = UNKNOWN
    elif isinstance(target := modules.resolve(m, target), (Class, Namespace)):
        m.heap.store(target, name, value)
    elif isinstance(target, Instance) and not _has_setter(m, target, name):
        if isinstance(value, Dataset):
            target.unknown_attribute(name).used_as_dataset = True  # For the methods that are checked on their own.
        m.heap.store(target, name, value)
    elif isinstance(target, Shaped) and name == "shape":
        m.heap.store(target, "shape", None)
    elif name != "trainable":  # Freezing a model changes nothing that we know of it.
        m.heap.escape([target, value])


def _has_setter(m: Machine, instance: Instance, name: str) -> bool:
    return instance.cls is not None and any(
        isinstance(cls, Class) and isinstance(cls.slots.get(name), (Property, Unknown)) for cls in instance.cls.order)
