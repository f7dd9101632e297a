"""Conditions that many operations share. Each gives the combined fact, or raises a violation."""
from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Sequence

from tf_lint.models.conversion import as_tensor, converts_to
from tf_lint.models.violations import AxisOutOfRange, DTypeMismatch, ShapeMismatch, about
from tf_lint.values.base import Typed, Unsure, Value
from tf_lint.values.containers import Seq
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.shapes import (
    Dim, Dims, Dynamic, Shape, conflict, merge_dims, merge_shapes, shapes_conflict, show_shape, size_of)
from tf_lint.values.tensors import Array, Shaped, Tensor


def dims_of(tensor: Shaped) -> Dims:
    if tensor.shape is None:
        raise Unsure
    return tensor.shape


def normalize_axis(axis: int, tensor: Shaped, added: int = 0) -> int:
    """The axis counted from the front, in a result that has `added` more axes than the tensor."""
    rank = len(dims_of(tensor)) + added
    if not -rank <= axis < rank:
        advice = f"use an axis from {-rank} to {rank - 1}" if rank else "a scalar has no axes"
        raise AxisOutOfRange(f"axis {axis} is out of range for shape {show_shape(tensor.shape)}", advice,
                             [about(tensor, "the tensor")])
    return axis % rank


def same_shape(tensors: Sequence[Shaped], action: str) -> Shape:
    shape = tensors[0].shape
    for index, tensor in enumerate(tensors[1:], 1):
        if shapes_conflict(shape, tensor.shape):
            other = next((earlier for earlier in tensors[:index] if shapes_conflict(earlier.shape, tensor.shape)),
                         tensors[0])
            raise ShapeMismatch(f"cannot {action} shapes {show_shape(other.shape)} and {show_shape(tensor.shape)}",
                                "the shapes must be the same", [about(other, "one"), about(tensor, "the other")])
        shape = merge_shapes(shape, tensor.shape)
    return shape


def broadcast(*tensors: Shaped) -> Shape:
    shapes = [tensor.shape for tensor in tensors]
    for first, second in itertools.combinations(tensors, 2):
        if not can_broadcast(first.shape, second.shape):
            raise ShapeMismatch(
                f"shapes {show_shape(first.shape)} and {show_shape(second.shape)} do not broadcast",
                "counted from the last axis, the sizes must be equal or 1",
                [about(first, "one"), about(second, "the other")])
    return functools.reduce(broadcast_shapes, shapes)


def can_broadcast(first: Shape, second: Shape) -> bool:
    return not any(conflict(one, other) and 1 not in (size_of(one), size_of(other))
                   for one, other in zip(reversed(first or ()), reversed(second or ())))


def broadcast_shapes(first: Shape, second: Shape) -> Shape:
    if first is None or second is None:
        return None
    pairs = itertools.zip_longest(reversed(first), reversed(second), fillvalue=1)
    return tuple(itertools.starmap(_broadcast_dims, pairs))[::-1]


def _broadcast_dims(first: Dim, second: Dim) -> Dim:
    if first == 1 or second == 1 or first == second:
        return second if first == 1 else first
    if isinstance(first, Dynamic) and isinstance(second, Dynamic):
        sizes = [size for size in (first.size, second.size) if size != 1]
        return Dynamic(next(filter(None, sizes), None) if sizes else 1)
    return merge_dims(first, second)


def same_dtype(values: Iterable[Value], action: str) -> DTypeName:
    """The dtype of operands that must share one. The first tensor sets it, and the others must convert to it."""
    operands = list(values)
    leader = next((value for value in operands if isinstance(value, Tensor) and value.dtype), None)
    if leader is None:
        plain = all(isinstance(value, (Typed, Array, Seq)) for value in operands)
        found = {as_tensor(value).dtype for value in operands}
        return found.pop() if plain and len(found) == 1 else None
    for value in operands:
        if converts_to(value, leader.dtype) is False:
            other = value.dtype if isinstance(value, Shaped) else f"the Python value {value.describe()}"
            raise DTypeMismatch(f"cannot {action} {leader.dtype} and {other}",
                                "TensorFlow does not promote dtypes: use `tf.cast`",
                                [about(leader, "one"), about(value, "the other")])
    return leader.dtype
