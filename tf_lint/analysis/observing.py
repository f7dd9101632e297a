"""What is recorded only to be shown: by `tf-lint shapes`, and by the language server."""
from __future__ import annotations

from collections.abc import Callable

import libcst as cst

from tf_lint.analysis.facts import Loss, Observation, Role
from tf_lint.analysis.machine import Machine
from tf_lint.analysis.objects import Function
from tf_lint.analysis.summary import dotted_name, last_name
from tf_lint.models.keras.networks import Network
from tf_lint.values.base import Typed, Unknown, Unsure, Value
from tf_lint.values.callables import Arguments, Method, Symbol, Wrapper
from tf_lint.values.containers import Seq, require_small
from tf_lint.values.datasets import Dataset
from tf_lint.values.structure import NEST
from tf_lint.values.tensors import Shaped, Tensor, TensorShape


def _has_tensors(value: Value, known: bool = False) -> bool:
    if isinstance(value, (Unknown, Typed, Symbol)):
        return False
    try:
        require_small(value)
    except Unsure:
        return False
    return any(
        isinstance(leaf, (Dataset, TensorShape)) or isinstance(leaf, Shaped) and (not known or leaf.shape is not None)
        for _, leaf in NEST.walk(value)
    )


def note(m: Machine, node: cst.CSTNode, value: Value, role: Role = Role.USE) -> Value:
    if m.frame.scope.module is m.module:
        m.record(Observation(node, role, value, _description(value)))
    return value


def _description(value: Value) -> str:
    if isinstance(value, Network) and "inputs" in value.slots and isinstance(value.slots.get("outputs"), (Tensor, Seq)):
        return f"a model from {value.slots['inputs'].describe()} to {value.slots['outputs'].describe()}"
    return value.describe() if _has_tensors(value) else ""


def watch_call(m: Machine, node: cst.Call, callee: Value, arguments: Arguments, run: Callable[[], Value]) -> Value:
    receiver = [callee.receiver] if isinstance(callee, Method) else []
    knew = any(_has_tensors(value, known=True) for value in (*receiver, *arguments.all()))
    violations, discarded = m.violations, node is m.discarded
    result = run()
    function = callee.function if isinstance(callee, Wrapper) else callee
    vague = isinstance(result, Unknown) or isinstance(result, Shaped) and result.shape is None and not result.unranked
    # The user's own function says for itself where it loses track.
    if knew and vague and m.violations == violations and not isinstance(function, Function) and not discarded:
        modelled = not isinstance(function, Unknown) and (
            not isinstance(function, Symbol) or function.name in m.registry.models
        )
        name = f"`{dotted_name(node.func).lstrip('.') or last_name(node)}`" if last_name(node) else "this call"
        m.record(
            Loss(
                node, f"lost: {name} " + ("gives a shape that tf-lint cannot work out" if modelled else "has no model")
            )
        )
    return note(m, node, result)
