"""Operators on arrays."""
from __future__ import annotations

from tf_lint.models.checks import broadcast
from tf_lint.models.conversion import as_array
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Typed, Value
from tf_lint.values.containers import Seq
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.tensors import Array

COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})


def array_operator(symbol: str, left: Value, right: Value) -> Value:
    if symbol == "@" or not all(isinstance(side, (Array, Typed, Seq)) for side in (left, right)):
        return UNKNOWN  # The other operand may be a tensor.
    if symbol in ("==", "!=") and any(
        isinstance(side, Typed) and side.kind not in (int, float) for side in (left, right)
    ):
        return UNKNOWN
    shape = broadcast(as_array(left), as_array(right))
    if symbol in COMPARISONS:
        return Array("bool", shape)
    dtype = promoted(left, right)
    return Array("float64" if symbol == "/" and dtype in dtypes.INTEGERS else dtype if dtype != "bool" else None, shape)


def promoted(left: Value, right: Value) -> DTypeName:
    """The dtype of a sum, where NumPy 1 and 2 agree on it."""
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Array) and isinstance(other, Typed) and other.kind in (int, float):
            if one.shape == () and one.dtype not in ("float64", "int64"):
                return None
            if one.dtype in dtypes.INTEGERS:
                return "float64" if other.kind is float else one.dtype if one.dtype in ("int32", "int64") else None
            return one.dtype if one.dtype in dtypes.FLOATS else None
    first, second = as_array(left), as_array(right)
    if first.dtype == second.dtype:
        return first.dtype
    both = {first.dtype, second.dtype}
    if first.shape and second.shape and both <= {"float64", "float32", "int64", "int32"}:
        return "int64" if both == {"int64", "int32"} else "float64"
    return None
