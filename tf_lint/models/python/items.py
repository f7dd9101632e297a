"""Getting at the items of a value: subscripts, iteration and unpacking."""
from __future__ import annotations

import itertools

from tf_lint.models import indexing
from tf_lint.models.checks import dims_of, fits_into, mismatch, show
from tf_lint.models.context import Context, Mode
from tf_lint.models.conversion import as_array, dataset_as_array, range_length
from tf_lint.models.inputs.images import Batches
from tf_lint.models.keras.history import check_key
from tf_lint.models.python.operators import same_kind, updated
from tf_lint.models.tensorflow.data.elements import by_batch_size, elements_of, handed_out
from tf_lint.models.tensorflow.operators import tensor_subscript
from tf_lint.models.tensorflow.static_shapes import dimension
from tf_lint.models.tracing.symbolic import refuse_as_python, refuse_item_assignment, refuse_iteration
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Const, Opaque, Typed, Unknown, Unsure, Value, constant, known_int
from tf_lint.values.containers import (
    ANY_ITEMS, MAX_ITEMS, Dict, Entries, Items, List, Repeated, Seq, Slice, Stream, Tuple, Use, key_of, length_of,
    members, repeat, require_small, value_of_key)
from tf_lint.values.datasets import Dataset, DatasetIterator, Splits
from tf_lint.values.keras import KerasShape, KerasValue, Logs
from tf_lint.values.shapes import size_of
from tf_lint.values.tensors import Array, ShapeItem, Shaped, Tensor, TensorShape


def get_item(ctx: Context, value: Value, index: Value) -> Value:
    if _is_some_shape(value):
        return value if isinstance(index, Slice) else ShapeItem()
    if isinstance(value, Shaped):
        return tensor_subscript(ctx, value, index) if isinstance(value, Tensor) else _from_array(value, index)
    if isinstance(value, Seq):
        return _from_sequence(ctx, value, index)
    if isinstance(value, Dict):
        return _from_dict(ctx, value, index)
    cut = index.known() if isinstance(index, Slice) else None
    position = known_int(index)
    if isinstance(value, TensorShape):
        if isinstance(index, Slice):
            return TensorShape(None if value.shape is None or cut is None else value.shape[cut])
        if value.shape is not None and position is not None and -len(value.shape) <= position < len(value.shape):
            return dimension(ctx, value.shape[position])
        return ShapeItem() if isinstance(index, Typed) else UNKNOWN
    elif isinstance(value, Const) and isinstance(value.value, (str, range)) and (cut or position is not None):
        try:
            return constant(value.value[cut or position or 0])
        except IndexError:
            return UNKNOWN
    elif isinstance(value, Typed) and value.kind is str:
        return Typed(str)
    elif isinstance(value, (KerasValue, KerasShape)):
        return type(value)()
    elif isinstance(value, Logs):
        check_key(ctx, value, index)
    elif isinstance(value, Splits):
        return Dataset()
    elif isinstance(value, Dataset) and value.version:
        raise dataset_as_array(value, "a dataset cannot be indexed or sliced",
                               "use `dataset.skip(start).take(count)`, or `next(iter(dataset))` for one element")
    return UNKNOWN


def _is_some_shape(value: Value) -> bool:
    return isinstance(value, Opaque) and value.name == "shape"


def _from_array(array: Shaped, index: Value) -> Value:
    """An element that is no number may be any object, such as a string or a list."""
    part = indexing.subscript(array, index)
    plain = isinstance(array, Tensor) or part.shape != () or part.dtype in dtypes.NUMBERS or part.dtype == "bool"
    return part if plain else UNKNOWN


def _from_sequence(ctx: Context, value: Seq, index: Value) -> Value:
    if isinstance(index, Tuple) or isinstance(index, Const) and index.kind not in (int, bool):
        if isinstance(index, Const) and index.kind is str:
            ctx.misuse(value, Use.INDEXED, f"asks it for the key {index.describe()}")
        else:
            ctx.misuse(value, Use.AS_TENSOR, "indexes it like a tensor")
        return UNKNOWN
    refuse_as_python(ctx, index, "index")
    value.opened = True
    items, length = value.items, length_of(value.items)
    if isinstance(index, Slice):
        cut = index.known()
        if isinstance(items, tuple) and cut is not None:
            return same_kind(value, items[cut])
        count = None if cut is None or length is None else range_length(range(length)[cut])
        return same_kind(value, repeat(ctx.heap.join(members(items)), count))
    position = known_int(index)
    if position is None:
        if isinstance(index, (Typed, Shaped)):
            return ctx.heap.join(members(items))
        ctx.heap.escape(members(items))  # An unknown index may be a slice.
        return UNKNOWN
    if length is not None and not -length <= position < length:
        ctx.misuse(value, Use.INDEXED, f"asks it for item {position}")
        return UNKNOWN
    return items.element if isinstance(items, Repeated) else items[position]


def _from_dict(ctx: Context, value: Dict, index: Value) -> Value:
    known, complete = value.entries
    if isinstance(index, Slice) or isinstance(index, Tuple) and any(isinstance(i, Slice) for i in members(index.items)):
        ctx.misuse(value, Use.AS_TENSOR, "indexes it like a tensor")
        return UNKNOWN
    try:
        key = key_of(index)
    except Unsure:
        return ctx.heap.join([*known.values(), *([] if complete else [UNKNOWN])])
    if key not in known and complete:
        ctx.misuse(value, Use.INDEXED, f"asks it for the key {index.describe()}")
    return known.get(key, UNKNOWN)


def set_item(ctx: Context, target: Value, index: Value, value: Value) -> None:
    refuse_item_assignment(ctx, target)
    position = known_int(index)
    if isinstance(target, Dict):
        try:
            added = Entries({key_of(index): value})
        except Unsure:
            ctx.heap.escape((index, value))
            added = Entries({}, complete=False)
        target.change(ctx.heap, updated(ctx, target.entries, added))
    elif isinstance(target, List) and isinstance(index, Typed):
        items = target.items
        if isinstance(items, tuple) and position is not None and -len(items) <= position < len(items):
            position %= len(items)
            target.change(ctx.heap, (*items[:position], value, *items[position + 1:]))
        else:
            target.change(ctx.heap, Repeated(ctx.heap.join([*members(items), value]), length_of(items)))
    elif isinstance(target, Array):
        ctx.heap.escape([target])
        part = indexing.subscript(target, index)
        if target.dtype not in dtypes.NUMBERS or part.shape is None:
            return
        require_small(value)
        given = as_array(value)
        if given.shape is not None and not fits_into(
            tuple(itertools.dropwhile(lambda dim: dim in (1, None), dims_of(given))), part.shape
        ):
            raise mismatch(f"cannot write shape {show(given)} into a part of shape {show(part)}", given, target)
    else:
        ctx.heap.escape((target, value))


def delete_item(ctx: Context, target: Value, index: Value) -> None:
    if isinstance(target, Dict) and isinstance(index, Const):
        known, complete = target.entries
        target.change(ctx.heap, Entries({key: item for key, item in known.items() if key != index.value}, complete))
    elif isinstance(target, List) and isinstance(target.items, tuple) and known_int(index) is not None:
        position = known_int(index) or 0
        target.change(ctx.heap, target.items[:position] + target.items[position:][1:])
    else:
        ctx.heap.escape([target])


def iterate(ctx: Context, value: Value) -> Items:
    if isinstance(value, Tensor):
        refuse_iteration(ctx, value)
    if isinstance(value, Seq):
        value.opened = True
        return value.items
    if isinstance(value, Stream):
        items = value.items
        if items and items is not ANY_ITEMS and (length_of(items) is not None or getattr(items, "samples", ())):
            value.change(ctx.heap, Repeated(ctx.heap.join(members(items))))  # It may be left part of the way through.
        return items
    if isinstance(value, Dict):
        return tuple(map(value_of_key, value.entries.known)) if value.entries.complete else ANY_ITEMS
    if isinstance(value, Const) and isinstance(value.value, (str, range)):
        count = range_length(value.value) if isinstance(value.value, range) else len(value.value)
        if count <= MAX_ITEMS:
            return tuple(map(Const, value.value))
        return Repeated(Typed(int if value.kind is range else str), count, (Const(value.value[0]),))
    if isinstance(value, Typed) and value.kind in (str, range):
        return Repeated(Typed(int if value.kind is range else str))
    if isinstance(value, TensorShape) and value.shape is not None:
        return tuple(dimension(ctx, dim) for dim in value.shape)
    if isinstance(value, Shaped):
        return rows_of(value)
    if isinstance(value, Dataset) and ctx.mode is Mode.EAGER:
        return Repeated(
            elements_of(ctx, value), samples=tuple(handed_out(one, ctx.mode) for one in by_batch_size(value))
        )
    if isinstance(value, (Dataset, DatasetIterator)):
        return Repeated(elements_of(ctx, value))
    if isinstance(value, TensorShape) or _is_some_shape(value):
        return Repeated(ShapeItem())
    if isinstance(value, (KerasValue, KerasShape)):
        return Repeated(type(value)())
    if isinstance(value, Batches):
        return Repeated(value.batch)
    if not isinstance(value, Unknown):
        ctx.heap.escape([value])
    return ANY_ITEMS


def rows_of(value: Shaped) -> Items:
    if value.shape and value.content is not None:
        return tuple(indexing.subscript(value, Const(position)) for position in range(len(value.content)))
    row = _from_array(value, Typed(int)) if value.shape != () else UNKNOWN
    row.origin = value.origin if row is not UNKNOWN else None
    return Repeated(row, size_of(value.shape[0]) if value.shape else None)


def unpack(ctx: Context, value: Value, count: int, star: int | None) -> list[Value]:
    """The values for `count` targets, of which the one at index `star` takes the rest."""
    refuse_iteration(ctx, value, count if star is None else None)
    items = ctx.iterate(value)
    length = length_of(items)
    if length is not None and (length != count if star is None else length < count - 1):
        if isinstance(value, (Seq, Dict)):
            names = f"{count} name{'s' * (count != 1)}" if star is None else f"at least {count - 1} names"
            ctx.misuse(value, Use.UNPACKED, f"unpacks it into {names}")
        ctx.heap.escape([value])
        return [UNKNOWN] * count
    if isinstance(items, Repeated):
        rest = None if length is None else length - count + 1
        return [List(repeat(items.element, rest)) if index == star else items.element for index in range(count)]
    if star is None:
        return list(items)
    end = len(items) - (count - star - 1)
    return [*items[:star], List(items[star:end]), *items[end:]]
