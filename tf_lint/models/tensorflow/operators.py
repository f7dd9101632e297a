"""Operators on tensors, and the binary functions behind them."""
from __future__ import annotations

import functools
import itertools
from collections.abc import Callable

from tf_lint.models import indexing
from tf_lint.models.checks import broadcast, broadcast_shapes, can_broadcast, require_kernel, same_dtype
from tf_lint.models.context import Context
from tf_lint.models.conversion import as_tensor
from tf_lint.models.graphs import remember, staying_symbolic
from tf_lint.models.numpy.operators import COMPARISONS
from tf_lint.models.products import matrix_product
from tf_lint.models.suspicions import outer_broadcast
from tf_lint.models.tracing.traces import computing
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Unknown, Value
from tf_lint.values.callables import Arguments
from tf_lint.values.containers import Slice, Tuple
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.graphs import Needs
from tf_lint.values.keras import symbolic_in
from tf_lint.values.shapes import Dim, Dims, derived, divide, multiply, size_of, total
from tf_lint.values.tensors import Tensor, like, unranked_tensor

_ACTIONS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "//": "divide", "%": "divide"}
_OPERATIONS = {"+": "Add", "-": "Sub", "*": "Mul", "**": "Pow", "<": "Less", "<=": "LessEqual", ">": "Greater",
               ">=": "GreaterEqual", "%": "FloorMod", "//": "FloorDiv"}


def _in_graph(ctx: Context, operate: Callable[..., Value], needs: Needs, *operands: Value) -> Value:
    def compute(*given: Value) -> Value:
        return computing(ctx, given, lambda: operate(*given))

    if not ctx.defers:
        return compute(*operands)
    run = functools.partial(remember, ctx, lambda given: compute(*given.positional), Arguments(operands), needs)
    return staying_symbolic(ctx, run) if ctx.switches.only_keras(3) and symbolic_in(operands, depth=0) else run()


def tensor_operator(ctx: Context, symbol: str, left: Value, right: Value) -> Value:
    lenient = ctx.switches.numpy_behavior or any(isinstance(side, Tensor) and side.promotes for side in (left, right))

    def operate(left: Value, right: Value) -> Value:
        if symbol in ("==", "!="):
            return _equality(ctx, left, right)
        if lenient:
            return promoting(ctx, symbol, as_tensor(left), as_tensor(right))
        if symbol == "@":
            return Tensor(same_dtype((left, right), "multiply"), matrix_product(as_tensor(left), as_tensor(right)))
        return elementwise(ctx, symbol, left, right)

    return _in_graph(ctx, operate, needs_of(symbol), left, right)


def needs_of(symbol: str) -> Needs:
    return Needs.LINEAR if symbol in ("+", "-") else Needs.FACTORS if symbol in ("*", "/", "@") else Needs.VALUES


def unary_operator(ctx: Context, symbol: str, operand: Tensor) -> Value:
    def operate(tensor: Tensor) -> Value:
        if symbol == "-" and not ctx.switches.numpy_behavior and not operand.promotes:
            require_kernel(ctx, "Neg", tensor, "`-`")
        return mapped(tensor, tensor.dtype)

    return _in_graph(ctx, operate, Needs.LINEAR, operand)


def tensor_subscript(ctx: Context, tensor: Tensor, index: Value) -> Value:
    keys = index.parts() if isinstance(index, Tuple) else [index]
    bounds = [bound for key in keys if isinstance(key, Slice) for bound in key.bounds]
    strict = not ctx.switches.numpy_behavior and not tensor.promotes
    needs = Needs.PERHAPS if any(isinstance(bound, Tensor) for bound in bounds) else Needs.LINEAR
    return _in_graph(ctx, lambda value, key: indexing.subscript(value, key, strict), needs, tensor, index)


def mapped(tensor: Tensor, dtype: DTypeName) -> Tensor:
    """The result of a function of each element."""
    result = like(tensor, dtype)
    result.suspicion, result.lifted = tensor.suspicion, tensor.lifted
    return result


def _equality(ctx: Context, left: Value, right: Value) -> Value:
    """Version 1 compares identities. Version 2 gives False for shapes that do not broadcast."""
    if ctx.switches.version_1_shapes or not all(
            isinstance(side, Tensor) or as_tensor(side).dtype for side in (left, right)):
        return UNKNOWN
    if not ctx.switches.numpy_behavior and all(
        isinstance(side, Tensor) and not side.promotes for side in (left, right)
    ):
        same_dtype((left, right), "compare")
    first, second = as_tensor(left).shape, as_tensor(right).shape
    certain = () in (first, second) or all(isinstance(dim, int) for dim in (*(first or [None]), *(second or [None])))
    return Tensor("bool", broadcast_shapes(first, second)) if certain and can_broadcast(first, second) else UNKNOWN


def promoting(ctx: Context, symbol: str, first: Tensor, second: Tensor) -> Tensor:
    """An operator that follows NumPy, as those of Keras 3 do."""
    known = {side.dtype for side in (first, second) if side.shape != () or side.dtype not in ("int32", "float32")}
    dtype = "bool" if symbol in COMPARISONS else "float32" if known == {"float32"} else None
    if symbol == "@":
        return Tensor(dtype, matrix_product(first, second, vectors=True))
    result = Tensor(dtype, broadcast(first, second))
    result.suspicion = outer_broadcast(ctx, first, second) if symbol == "-" else first.suspicion or second.suspicion
    return result


def elementwise(ctx: Context, symbol: str, left: Value, right: Value, first_leads: bool = False) -> Tensor:
    """`symbol` is an operator, or the name of an operation in the op registry."""
    action = "compare" if symbol in COMPARISONS else _ACTIONS.get(symbol, "combine")
    dtype = same_dtype((left, right), action, first_leads)
    first, second = as_tensor(left), as_tensor(right)
    leader = first if first.dtype == dtype else second
    if leader.dtype == dtype and (symbol, dtype) != ("*", "bool"):  # A graph may turn that into `and`.
        require_kernel(ctx, _OPERATIONS.get(symbol, symbol), leader, f"`{symbol}`")
    shape = broadcast(first, second)
    dtype = "bool" if symbol in COMPARISONS else _quotient_dtype(dtype) if symbol == "/" else dtype
    if any(isinstance(side.source, Unknown) for side in (first, second)) and not ctx.switches.only_keras(1, 2):
        dtype = dtype if dtype in ("float32", "bool") else None  # A variable of Keras 3 would promote it.
    if first.unranked or second.unranked:
        return unranked_tensor(dtype)
    result = Tensor(dtype, shape, _content(symbol, first, second) if dtype in ("int32", "int64") else None)
    measures = symbol in ("-", "*", "SquaredDifference", "==")
    result.suspicion = outer_broadcast(ctx, first, second) if measures else first.suspicion or second.suspicion
    result.lifted = first.lifted or second.lifted
    return result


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
