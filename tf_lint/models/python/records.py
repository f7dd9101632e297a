"""Objects that only hold values: namespaces and the members of enums."""
from __future__ import annotations

from collections.abc import Iterable

from tf_lint.models.context import Context
from tf_lint.models.registry import attribute, model
from tf_lint.values.base import UNKNOWN, Const, Holder, Opaque, Typed, Value
from tf_lint.values.heap import Heap

ENUMS = ("enum.Enum", "enum.IntEnum")


class Namespace(Value, Holder):
    """Its slots are its attributes."""

    always_true = True

    def forget(self, heap: Heap) -> Iterable[Value]:
        known = {name: value for name, value in self.slots.items() if value is not UNKNOWN}
        for name in known:
            heap.write(self, name, UNKNOWN)
        return known.values()


@model("types.SimpleNamespace", "argparse.Namespace")
def namespace(**attributes: Value) -> Value:
    return Namespace(dict(attributes))


@attribute(Namespace, "*")
def namespace_attribute(ctx: Context, namespace: Namespace, name: str) -> Value:
    found: Value | None = namespace.slots.get(name)
    if found is None:
        ctx.heap.escape([namespace])
    return found or Opaque()


class Member(Value):
    def __init__(self, name: str, value: Value) -> None:
        self.name, self.content = name, value


class IntMember(Const):
    name = ""


def enum_member(name: str, value: Value, is_int: bool) -> Value:
    if not isinstance(value, Typed):
        return UNKNOWN
    if not is_int or not isinstance(value, Const):
        return UNKNOWN if is_int else Member(name, value)
    member = IntMember(value.value)
    member.name, member.origin = name, value.origin
    return member


@attribute(Member, "name value")
@attribute(IntMember, "name value")
def member_attribute(ctx: Context, member: Member | IntMember, name: str) -> Value:
    return (
        Const(member.name) if name == "name" else member.content if isinstance(member, Member) else Const(member.value)
    )
