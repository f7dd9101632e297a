"""Methods and properties that Keras's objects, and the items of a shape, no longer have."""
from __future__ import annotations

from dataclasses import replace

from tf_lint.api import history
from tf_lint.api.changes import members
from tf_lint.api.changes.members import LAYER, METRIC, MODEL, OPTIMIZER, SEQUENTIAL
from tf_lint.api.rewrite import Rewrite
from tf_lint.api.successors import needs_tf_keras
from tf_lint.api.table import Table
from tf_lint.models.context import Context
from tf_lint.models.registry import attribute
from tf_lint.models.releases.names import TF_KERAS_ADVICE
from tf_lint.models.releases.violations import ApiViolation, IgnoredSetting, LikelyRemovedMember, RemovedMember
from tf_lint.values.base import Opaque, Value
from tf_lint.values.callables import Method, Symbol
from tf_lint.values.containers import List, Repeated
from tf_lint.values.keras import KerasObject, LayerFinder

_GIVE_MODELS = (".load_model", ".clone_model", ".model_from_json", ".model_from_config")
WATCHED = frozenset({*members.REWRITES, *"as_list dims get_shape input ndims output rank value".split()})
"""The members at which a fix may be made, so that every evaluation of them must be known."""


def removed_member(ctx: Context, cls: str, name: str, width: int | None = None,
                   kind: type[ApiViolation] = RemovedMember) -> Value | None:
    """Report a member that the class has lost, and give what stands for it. `width` is that of a model's output."""
    table = ctx.table
    widest = SEQUENTIAL if cls == MODEL else cls  # It has what the private class of functional models has.
    if table.has_member(widest, name) is not False or ctx.sets_attribute(name):
        return None
    path = f"{widest}.{name}"
    release = history.absence_of_name(table, path).removed_in
    if release is None:
        return None
    base, rewrite = next(((base, rewrite) for base, rewrite in members.REWRITES.get(name, {}).items()
                          if table.is_subclass(cls, base)), (cls, None))
    if name == "predict_classes" and width is not None:
        rewrite = members.CLASSES_BY_ARGMAX if width > 1 else members.CLASSES_BY_THRESHOLD
    noun = base.rpartition(".")[2]
    fault = kind(f"`{noun}.{name}` was removed in {history.release_name(release, path)}")
    if rewrite is None:
        fault.help = TF_KERAS_ADVICE * needs_tf_keras(table, path)
        ctx.report(fault)
        return Opaque()
    successor = table.member(cls, rewrite.target[1:])
    fault.help = "reset each stateful layer with `reset_state()`" if rewrite.target == "." else (
        f"use `{rewrite.target[1:]}`" + ", and pick the class from its scores" * bool(rewrite.around))
    ctx.report(fault.rewritten(replace(rewrite, safe=kind is RemovedMember), history.former_signature(table, path),
                               table.signature(successor)))
    return Opaque()


def member_of_class(ctx: Context, receiver: Value, cls: str, name: str, width: int | None = None) -> Value:
    """For an object of Keras whose member has no model."""
    if name == "optimizer" and ctx.table.is_subclass(cls, MODEL):
        return KerasObject(OPTIMIZER)
    if name in ("layers", "get_layer") and ctx.migration is not None:
        return List(Repeated(KerasObject(LAYER))) if name == "layers" else LayerFinder()
    member = ctx.table.member(cls, name)
    if member is not None and ctx.table.kind(member) == "method" and not ctx.sets_attribute(name):
        return Method(Symbol(member), receiver)
    return removed_member(ctx, cls, name, width) or Opaque()


def made_by(table: Table, name: str) -> Value | None:
    """What a call with no model gives, if that is an object of Keras."""
    if name.startswith("tf.keras.") and table.kind(name) == "class":
        return KerasObject(name)
    return KerasObject(MODEL) if name.startswith("tf.keras.") and name.endswith(_GIVE_MODELS) else None


@attribute(KerasObject, "*")
def object_attribute(ctx: Context, receiver: KerasObject, name: str) -> Value:
    cls = receiver.cls
    if cls == MODEL and ctx.defines(name) and ctx.defines("call"):  # It may be of the program's own class.
        return Opaque()
    if cls not in (LAYER, OPTIMIZER):
        return member_of_class(ctx, receiver, cls, name)
    # These stand for any class below them.
    certain = name in members.REWRITES or ctx.switches.only_keras(3) and cls == OPTIMIZER
    return certain and removed_member(ctx, cls, name) or Opaque()


def member_of_unknown(ctx: Context, receiver: Opaque, name: str) -> None:
    """Some names are used by Keras alone."""
    if name != "lr" and ctx.defines(name):
        return
    if name in members.TELLING:
        removed_member(ctx, MODEL, name, kind=LikelyRemovedMember)
    elif name == "lr" and "optimizer" in receiver.name and not ctx.mentions("torch"):
        removed_member(ctx, OPTIMIZER, name, kind=LikelyRemovedMember)
    elif name == "reset_states" and ctx.migration is not None:
        stateful = ctx.mentions("stateful")
        removed_member(ctx, MODEL if stateful else METRIC, name, kind=LikelyRemovedMember)


def set_member(ctx: Context, receiver: Value, name: str) -> None:
    is_optimizer = isinstance(receiver, KerasObject) and ctx.table.is_subclass(receiver.cls, OPTIMIZER) or (
        isinstance(receiver, Opaque) and receiver.name == "optimizer" and ctx.migration is not None)
    if name == "lr" and is_optimizer and ctx.switches.only_keras(3):
        fault = IgnoredSetting(
            f"setting an optimizer's `lr` has no effect since {history.KERAS_3}", "set `learning_rate`"
        )
        ctx.report(fault.rewritten(Rewrite(".learning_rate")))


def keras_tensor_member(ctx: Context, name: str) -> None:
    if name == "get_shape":
        fault = RemovedMember(
            f"a Keras tensor has no `get_shape` since {history.KERAS_3}", "use `shape`, which is a tuple"
        )
        ctx.report(fault.rewritten(Rewrite(".", around="{}.shape")))
