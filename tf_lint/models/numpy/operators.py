"""Operators on arrays."""
from __future__ import annotations

from tf_lint.api.releases import Release
from tf_lint.models.checks import broadcast, can_broadcast
from tf_lint.models.context import Context
from tf_lint.models.conversion import as_array
from tf_lint.models.products import matrix_product
from tf_lint.models.suspicions import outer_broadcast
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Typed, Value, known_int
from tf_lint.values.containers import Seq
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.tensors import Array, Labels

COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})
_NEEDS_STRICT_NUMPY = Release(2, 18)
"""It requires NumPy 1.26, where `==` raises for shapes that do not broadcast."""


def array_operator(ctx: Context, symbol: str, left: Value, right: Value) -> Value:
    if not all(isinstance(side, (Array, Typed, Seq)) for side in (left, right)):
        return UNKNOWN  # The other operand may be a tensor.
    first, second = as_array(left), as_array(right)
    if symbol == "@":
        return Array(promoted(first, second), matrix_product(first, second, vectors=True))
    lenient = ctx.table.release < _NEEDS_STRICT_NUMPY and not can_broadcast(first.shape, second.shape)
    if symbol in ("==", "!=") and (lenient or any(
            isinstance(side, Typed) and side.kind not in (int, float) for side in (left, right))):
        return UNKNOWN  # Older NumPy gives one bool.
    dtype = "bool" if symbol in COMPARISONS else promoted(left, right)
    if symbol not in COMPARISONS and (
        dtype == "bool" and symbol not in "&|^" or symbol == "/" and dtype in dtypes.INTEGERS
    ):
        dtype = "float64" if symbol == "/" else None
    result = Array(dtype, broadcast(first, second))
    result.suspicion = outer_broadcast(ctx, first, second) if symbol in ("-", "==") else first.suspicion
    if symbol == "%" and first.labels and first.labels[::2] == (0, None) and (count := known_int(right) or 0) > 0:
        counted = first.content is not None and first.content == tuple(range(first.labels.high))
        result.labels = Labels(0, min(count, first.labels.high)) if counted else None
    return result


def promoted(left: Value, right: Value) -> DTypeName:
    """The dtype of a sum, where NumPy 1 and 2 agree on it."""
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Array) and isinstance(other, Typed) and other.kind in (int, float):
            if one.shape == () and one.dtype not in ("float64", "int64"):
                return None
            if one.dtype in dtypes.INTEGERS:
                fits = one.dtype in ("int32", "int64") or one.dtype == "uint8" and known_int(other) in range(256)
                return "float64" if other.kind is float else one.dtype if fits else None
            return one.dtype if one.dtype in dtypes.FLOATS else None
    first, second = as_array(left), as_array(right)
    if first.dtype == second.dtype:
        return first.dtype
    both = {first.dtype, second.dtype}
    if first.shape and second.shape and both <= {"float64", "float32", "int64", "int32"}:
        return "int64" if both == {"int64", "int32"} else "float64"
    return None
