"""Operators on tensors, and the binary functions behind them."""
from __future__ import annotations

import itertools

from tf_lint.models.checks import broadcast, broadcast_shapes, can_broadcast, same_dtype
from tf_lint.models.context import Context
from tf_lint.models.conversion import as_tensor
from tf_lint.models.numpy.operators import COMPARISONS
from tf_lint.models.tensorflow.linalg import matmul
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Value
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.shapes import Dim, Dims, derived, divide, multiply, size_of, total
from tf_lint.values.tensors import Tensor, unranked_tensor

_ACTIONS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "//": "divide", "%": "divide"}


def tensor_operator(ctx: Context, symbol: str, left: Value, right: Value) -> Value:
    if symbol in ("==", "!="):
        return _equality(ctx, left, right)
    if ctx.switches.numpy_behavior:
        return Tensor(None, None if symbol == "@" else broadcast_shapes(as_tensor(left).shape, as_tensor(right).shape))
    return matmul(left, right) if symbol == "@" else elementwise(symbol, left, right)


def _equality(ctx: Context, left: Value, right: Value) -> Value:
    """Version 1 compares identities. Version 2 gives False for shapes that do not broadcast."""
    if ctx.switches.version_1_shapes or not all(
        isinstance(side, Tensor) or as_tensor(side).dtype for side in (left, right)
    ):
        return UNKNOWN
    first, second = as_tensor(left).shape, as_tensor(right).shape
    certain = () in (first, second) or all(isinstance(dim, int) for dim in (*(first or [None]), *(second or [None])))
    return Tensor("bool", broadcast_shapes(first, second)) if certain and can_broadcast(first, second) else UNKNOWN


def elementwise(symbol: str, left: Value, right: Value) -> Tensor:
    dtype = same_dtype((left, right), "compare" if symbol in COMPARISONS else _ACTIONS.get(symbol, "combine"))
    first, second = as_tensor(left), as_tensor(right)
    shape = broadcast(first, second)
    dtype = "bool" if symbol in COMPARISONS else _quotient_dtype(dtype) if symbol == "/" else dtype
    if first.unranked or second.unranked:
        return unranked_tensor(dtype)
    return Tensor(dtype, shape, _content(symbol, first, second) if dtype in ("int32", "int64") else None)


def _quotient_dtype(dtype: DTypeName) -> DTypeName:
    if dtype not in dtypes.INTEGERS:
        return dtype
    return "float64" if dtype in ("int32", "int64", "uint32", "uint64") else "float32"


def _content(symbol: str, first: Tensor, second: Tensor) -> Dims | None:
    """Arithmetic on sizes, such as `tf.shape(x)[0] * 2`."""
    if first.content is None or second.content is None:
        return None
    count = max(len(first.content), len(second.content)) if first.content and second.content else 0
    pairs = itertools.islice(zip(itertools.cycle(first.content), itertools.cycle(second.content)), count)
    return tuple(_size_arithmetic(symbol, *pair) for pair in pairs)


def _size_arithmetic(symbol: str, first: Dim, second: Dim) -> Dim:
    if symbol == "*":
        return multiply(first, second)
    if symbol == "+":
        return total((first, second))
    if symbol == "-":
        subtrahend = size_of(second)
        return total((first, derived(None if subtrahend is None else -subtrahend, second)))
    return divide(first, second) if symbol == "//" and isinstance(second, int) and second > 0 else None
