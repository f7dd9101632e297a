"""Python's operators and truth tests. Those on tensors and arrays are passed on."""
from __future__ import annotations

import operator
import re
import types
from collections.abc import Callable
from typing import Any

from tf_lint.models.context import Context
from tf_lint.models.conversion import as_dims, dataset_as_array, range_length
from tf_lint.models.numpy.operators import array_operator
from tf_lint.models.tensorflow.operators import tensor_operator, unary_operator
from tf_lint.models.tracing.symbolic import refuse_none
from tf_lint.values.base import (
    MAX_INT, MAX_TEXT, UNKNOWN, Const, Ending, Opaque, Quotient, Typed, Unknown, Unsure, Value, bool_value, constant,
    ending_in, ending_of, is_none, known_int)
from tf_lint.values.callables import Symbol, Wrapper
from tf_lint.values.containers import (
    MAX_ITEMS, AnySequence, Container, Dict, Entries, Items, List, Repeated, Seq, Tuple, Use, concatenate, key_of,
    length_of, members, require_small)
from tf_lint.values.datasets import Dataset
from tf_lint.values.dtypes import DType
from tf_lint.values.keras import KerasValue
from tf_lint.values.shapes import Dims
from tf_lint.values.tensors import Array, PlainSize, Shaped, Tensor, TensorShape, TensorSpec

_FOLD: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "//": operator.floordiv,
    "%": operator.mod, "**": operator.pow, "<<": operator.lshift, ">>": operator.rshift, "&": operator.and_,
    "|": operator.or_, "^": operator.xor, "@": operator.matmul,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}
_NUMBERS = (bool, int, float)


def binary(ctx: Context, symbol: str, left: Value, right: Value) -> Value:
    result = _binary(ctx, symbol, left, right)
    if symbol == "%" and isinstance(left, Const):
        return ending_in(result, after_last_field(left, r".*%[-+ #0-9.]*[a-zA-Z]"))
    ending = ending_of(right) if symbol in ("+", "/") and not isinstance(result, (Shaped, Container)) else None
    return ending_in(result, ending and ending._replace(whole=symbol == "/" or "/" in ending.text))


def after_last_field(template: Value, up_to_field: str) -> Ending | None:
    """How a string ends once it is formatted."""
    ending = ending_of(template)
    text = re.sub(up_to_field, "", ending.text, flags=re.DOTALL) if ending and len(ending.text) < 500 else ""
    return ending and ending._replace(text=text, whole="/" in text)


def _binary(ctx: Context, symbol: str, left: Value, right: Value) -> Value:
    if type(left) is Opaque and type(right) is Opaque:  # The commonest case, and so ahead of the others.
        return Quotient() if symbol == "/" else UNKNOWN
    for size, other in ((left, right), (right, left)):
        if _is_number(other) or isinstance(other, PlainSize) or isinstance(other, Tensor) and other.dtype:
            refuse_none(size, f"`{symbol}` cannot take")
    if isinstance(left, Typed) and isinstance(right, Typed):
        return _scalars(symbol, left, right)
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Dataset) and one.version and isinstance(other, (Typed, Dataset)) and symbol != "%":
            raise dataset_as_array(one, f"a dataset has no `{symbol}` operator")
    if isinstance(left, Shaped) or isinstance(right, Shaped):
        if not (isinstance(left, Typed) and left.kind is str):
            return _on_shaped(ctx, symbol, left, right)
    if isinstance(left, Typed) and left.kind is str and symbol == "%":
        return Typed(str)
    if isinstance(left, (Container, TensorShape)) or isinstance(right, (Container, TensorShape)):
        return _containers(ctx, symbol, left, right)
    ctx.heap.escape((left, right))
    if isinstance(left, KerasValue) or isinstance(right, KerasValue):
        return KerasValue()
    if symbol == "+" and any(isinstance(side, Typed) and side.kind is str for side in (left, right)):
        return UNKNOWN  # A string plus an unknown value may be a tensor.
    return Quotient() if symbol == "/" else UNKNOWN


def _on_shaped(ctx: Context, symbol: str, left: Value, right: Value) -> Value:
    require_small(left, right)
    if isinstance(left, Tensor) or isinstance(right, Tensor):
        return tensor_operator(ctx, symbol, left, right)
    return array_operator(ctx, symbol, left, right)


def _scalars(symbol: str, left: Typed, right: Typed) -> Value:
    if isinstance(left, Const) and isinstance(right, Const) and not _too_costly(symbol, left.value, right.value):
        try:
            return constant(_FOLD[symbol](left.value, right.value))
        except (ArithmeticError, TypeError, ValueError):
            return UNKNOWN
    kinds = {left.kind, right.kind}
    if left.kind is str and (symbol in "%*" or right.kind is str):
        return Typed(str)
    if not kinds <= set(_NUMBERS) or symbol == "**" and (known_int(right) or -1) < 0 or symbol in "&|^":
        return UNKNOWN
    return Typed(float if symbol == "/" or float in kinds else int)


def _too_costly(symbol: str, left: Any, right: Any) -> bool:
    if symbol in ("**", "<<"):
        return isinstance(right, int) and right > MAX_INT.bit_length()
    if isinstance(left, (str, bytes)) or isinstance(right, (str, bytes)):
        return symbol == "%" or symbol == "*" and any(isinstance(n, int) and n > MAX_TEXT // 100 for n in (left, right))
    return False


def _containers(ctx: Context, symbol: str, left: Value, right: Value) -> Value:
    if symbol == "+" and (isinstance(left, TensorShape) or isinstance(right, TensorShape)):
        first, second = as_dims(left), as_dims(right)
        return TensorShape(None if first is None or second is None else first + second)
    if symbol == "+" and isinstance(left, Seq) and isinstance(right, Seq) and (
            type(left) is type(right) or AnySequence in (type(left), type(right))):
        return same_kind(left, concatenate(ctx.heap, left.items, right.items))
    if symbol == "|" and isinstance(left, Dict) and isinstance(right, Dict):
        return Dict(updated(ctx, left.entries, right.entries))
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Seq) and symbol == "*" and isinstance(other, Typed) and other.kind in (int, bool):
            return same_kind(one, _times(ctx, one.items, known_int(other)))
        if isinstance(one, (Seq, Dict)) and (isinstance(other, (Seq, Dict)) or _is_number(other)):
            ctx.misuse(one, Use.AS_TENSOR, f"uses `{symbol}` on it")
            return UNKNOWN
    ctx.heap.escape(part for side in (left, right) for part in (side.parts() if isinstance(side, Seq) else (side,)))
    return UNKNOWN


def _is_number(value: Value) -> bool:
    return isinstance(value, Typed) and value.kind in _NUMBERS


def same_kind(model: Seq, items: Items) -> Seq:
    if not isinstance(model, Tuple):
        return (List if isinstance(model, List) else AnySequence)(items)
    result = Tuple(items)
    result.is_keras_shape = model.is_keras_shape
    return result


def _times(ctx: Context, items: Items, count: int | None) -> Items:
    length = length_of(items)
    total = None if length is None or count is None else length * max(count, 0)
    if isinstance(items, tuple) and count is not None and total is not None and total <= MAX_ITEMS:
        return items * min(count, MAX_ITEMS)
    return Repeated(ctx.heap.join(members(items)), total if total is None or total < MAX_INT else None)


def updated(ctx: Context, first: Entries, second: Entries) -> Entries:
    if not second.complete:  # Its unknown keys may replace any of the first's values.
        ctx.heap.escape(first.known.values())
        first = Entries(dict.fromkeys(first.known, UNKNOWN), complete=False)
    known = {**first.known, **second.known}
    if len(known) > MAX_ITEMS:
        ctx.heap.escape(known.values())
        return Entries({}, complete=False)
    return Entries(known, first.complete and second.complete)


def in_place(ctx: Context, symbol: str, target: Value, operand: Value) -> Value:
    """`target += operand` and its like."""
    if isinstance(target, List) and symbol == "+" and not isinstance(operand, Typed):
        target.change(ctx.heap, concatenate(ctx.heap, target.items, ctx.iterate(operand)))
        return target
    result = binary(ctx, symbol, target, operand)
    if isinstance(target, Array) and target.shape != ():
        ctx.heap.escape([target])
        return target if isinstance(result, Array) and target.shape is not None else UNKNOWN
    if isinstance(target, (List, Dict)):
        if not isinstance(result, type(target)):
            ctx.heap.escape([target])
            return UNKNOWN
        target.change(ctx.heap, result.slots["content"])
        return target
    return result


def unary(ctx: Context, symbol: str, operand: Value) -> Value:
    if isinstance(operand, Const) and isinstance(operand.value, (int, float)) and symbol != "~":
        return Const(-operand.value if symbol == "-" else +operand.value)
    if isinstance(operand, Typed) and operand.kind in (int, float):
        return Typed(operand.kind)
    if isinstance(operand, Array):
        return Array(operand.dtype, operand.shape)
    if isinstance(operand, Tensor):
        return unary_operator(ctx, symbol, operand)
    if isinstance(operand, (Seq, Dict)):
        ctx.misuse(operand, Use.AS_TENSOR, f"uses `{symbol}` on it")
    return UNKNOWN


def truth(value: Value) -> bool | None:
    if isinstance(value, Const):
        return bool(value.value)
    if isinstance(value, Seq):
        length = length_of(value.items)
        return None if length is None else length > 0
    if isinstance(value, Dict):
        return True if value.entries.known else False if value.entries.complete else None
    return True if isinstance(value, Wrapper) or getattr(value, "always_true", False) else None


def compare(ctx: Context, symbol: str, left: Value, right: Value) -> Value:
    if symbol in ("is", "is not"):
        return _verdict(_identical(left, right), negated=symbol != "is")
    require_small(left, right)
    if symbol in ("in", "not in"):
        return _verdict(_contains(right, left), negated=symbol != "in")
    if isinstance(left, Shaped) or isinstance(right, Shaped):
        return _on_shaped(ctx, symbol, left, right)
    if isinstance(left, Unknown) or isinstance(right, Unknown):
        return UNKNOWN
    if symbol in ("==", "!="):
        return _verdict(equal(left, right), negated=symbol != "==")
    for one, other in ((left, right), (right, left)):
        if isinstance(one, (Seq, Dict)) and _is_number(other):
            ctx.misuse(one, Use.AS_TENSOR, f"uses `{symbol}` on it")
    try:
        return Const(_FOLD[symbol](plain(left), plain(right)))
    except (Unsure, TypeError):
        return Typed(bool) if isinstance(left, Typed) and isinstance(right, Typed) else UNKNOWN


def _verdict(verdict: bool | None, negated: bool) -> Value:
    return bool_value(None if verdict is None else verdict != negated)


def plain(value: Value) -> Any:
    """The Python object, for a constant or a sequence of constants."""
    if isinstance(value, Const):
        return value.value
    if isinstance(value, Seq) and isinstance(value.items, tuple):
        return (list if isinstance(value, List) else tuple)(map(plain, value.items))
    raise Unsure


def _identical(left: Value, right: Value) -> bool | None:
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Const) and one.kind in (types.NoneType, bool):
            if isinstance(other, Typed):
                return (
                    one.value is other.value if isinstance(other, Const) else None if other.kind is one.kind else False
                )
            return None if isinstance(other, Unknown) or getattr(other, "may_be_none", False) else False
    if isinstance(left, Symbol) and isinstance(right, Symbol) and left.name == right.name:
        return True
    return None


def equal(left: Value, right: Value) -> bool | None:
    if isinstance(left, Const) and isinstance(right, Const):
        return bool(left.value == right.value)
    if isinstance(left, DType) and isinstance(right, DType):
        return left.name == right.name if left.name and right.name else None
    if isinstance(left, Seq) and isinstance(right, Seq):
        if type(left) is not type(right):
            return None if AnySequence in (type(left), type(right)) else False
        if isinstance(left.items, Repeated) or isinstance(right.items, Repeated):
            return None
        verdicts = {len(left.items) == len(right.items), *map(equal, left.items, right.items)}
        return False if False in verdicts else None if None in verdicts else True
    if isinstance(left, TensorShape) or isinstance(right, TensorShape):
        return _equal_dims(as_dims(left), as_dims(right))
    for one, other in ((left, right), (right, left)):
        if is_none(one) and isinstance(other, (Typed, Container, DType, Dataset, TensorSpec, Wrapper)):
            return False
    return None


def _equal_dims(first: Dims | None, second: Dims | None) -> bool | None:
    if first is None or second is None:
        return None
    if len(first) != len(second):
        return False
    return first == second if all(isinstance(dim, int) for dim in first + second) else None


def _contains(container: Value, item: Value) -> bool | None:
    if isinstance(container, Const) and isinstance(item, Const):
        if isinstance(container.value, str) and isinstance(item.value, str):
            return item.value in container.value
        if isinstance(container.value, range) and isinstance(item.value, int):
            return item.value in container.value
    if isinstance(container, Seq) and isinstance(container.items, tuple):
        verdicts = {equal(item, member) for member in container.items}
        return True if True in verdicts else None if None in verdicts else False
    if isinstance(container, Dict):
        known, complete = container.entries
        try:
            return True if key_of(item) in known else False if complete else None
        except Unsure:
            return False if complete and not known else None
    return None


def length(value: Value) -> int | None:
    if isinstance(value, Seq):
        return length_of(value.items)
    if isinstance(value, Dict):
        return len(value.entries.known) if value.entries.complete else None
    if isinstance(value, Const) and isinstance(value.value, (str, bytes, range)):
        return range_length(value.value) if isinstance(value.value, range) else len(value.value)
    if isinstance(value, TensorShape):
        return None if value.shape is None else len(value.shape)
    if isinstance(value, Shaped) and value.shape and isinstance(value.shape[0], int):
        return value.shape[0]
    return None
