"""Joining, splitting, repeating and padding arrays."""
from __future__ import annotations

import functools

from tf_lint.models import indexing, layout
from tf_lint.models.checks import dims_of, mismatch, normalize_axis, show
from tf_lint.models.conversion import as_array, as_dims
from tf_lint.models.numpy.operators import promoted
from tf_lint.models.parameters import Ints, read_int
from tf_lint.models.registry import ApiName, each, method, model
from tf_lint.values.base import Const, Unsure, Value, int_value, known_int
from tf_lint.values.containers import MAX_ITEMS, List, Repeated, Seq, Slice, length_of, members
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.shapes import divide, multiply, product, size_of, with_dim
from tf_lint.values.tensors import Array, same_values


def _parts(arrays: Value) -> tuple[list[Array], int | None]:
    """The arrays, and how many times over they occur."""
    if not isinstance(arrays, Seq) or length_of(arrays.items) == 0:
        raise Unsure
    return list(map(as_array, members(arrays.items))), arrays.items.length if isinstance(arrays.items, Repeated) else 1


def _dtype_of(parts: list[Array]) -> DTypeName:
    return functools.reduce(lambda one, other: Array(promoted(one, other), (1,)), parts).dtype


def _joined(parts: list[Array], times: int | None, axis: int) -> Array:
    if all(part.shape is None for part in parts):
        return Array(_dtype_of(parts))
    shape = layout.concatenated(parts, axis)
    return Array(_dtype_of(parts), with_dim(shape, axis % len(shape), multiply(shape[axis], times)))


@model("np.concatenate")
def concatenate(arrays: Value, /, *given: Value, **options: Value) -> Array:
    """An axis of None is not the default."""
    axis = options.pop("axis", given[0] if given else Const(0))
    if options:
        raise Unsure
    return _joined(*_parts(arrays), read_int(axis))


@model("np.append")
def append(first: Array, second: Array, /, axis: int | None = None) -> Array:
    parts = [first, second]
    return _joined([flattened(part) for part in parts] if axis is None else parts, 1, axis or 0)


def flattened(array: Array) -> Array:
    return same_values(Array(array.dtype, (None if array.shape is None else product(array.shape),)), array)


@model("np.stack")
def stack(arrays: Value, axis: int = 0) -> Array:
    parts, times = _parts(arrays)
    shape = layout.stacked(parts, axis)
    return Array(_dtype_of(parts), with_dim(shape, axis % len(shape), multiply(len(parts), times)))


@model(*each("np", "vstack hstack column_stack dstack"))
def stack_sideways(api: ApiName, arrays: Value, /) -> Array:
    def lifted(part: Array) -> Array:
        shape = dims_of(part) or (1,)
        if len(shape) == 1 and api != "np.hstack":
            shape = (*shape, 1) if api == "np.column_stack" else (1, *shape)
        result = Array(part.dtype, (*shape, 1) if api == "np.dstack" and len(shape) == 2 else shape)
        result.origin = part.origin
        return result

    given, times = _parts(arrays)
    parts = list(map(lifted, given))
    return _joined(parts, times, {"np.vstack": 0, "np.dstack": 2}.get(api, int(parts[0].rank != 1)))


@model("np.split")
def split(array: Array, indices_or_sections: Value, axis: int = 0) -> Value:
    shape, axis = dims_of(array), normalize_axis(axis, array)
    cuts, count, size = as_dims(indices_or_sections), known_int(indices_or_sections), size_of(shape[axis])
    if cuts is not None:
        bounds = [Const(None), *(int_value(size_of(cut)) for cut in cuts), Const(None)]
        sizes = [indexing.sliced(size, Slice(start, stop, Const(None))) for start, stop in zip(bounds, bounds[1:])]
    elif count is not None and 0 < count <= MAX_ITEMS:
        if size is not None and size % count:
            raise mismatch(f"cannot split axis {axis} of shape {show(array)} into {count} equal parts", array)
        sizes = [divide(size, count)] * count
    else:
        raise Unsure
    return List(tuple(Array(array.dtype, with_dim(shape, axis, piece)) for piece in sizes))


@model("np.tile", keeps_dtype=True, keeps_values=True)
def tile(array: Array, /, reps: Ints) -> Array:
    return Array(array.dtype, layout.tiled(array, reps))


@model("np.repeat", keeps_dtype=True)
@method(Array, "repeat", keeps_dtype=True)
def repeat_(array: Array, /, repeats: Array, axis: int | None = None) -> Array:
    result = Array(array.dtype, layout.repeated(array, repeats, axis))
    return same_values(result, array) if size_of(repeats.scalar) else result


@model("np.pad", ignores="constant_values", keeps_dtype=True)
def pad(array: Array, /, pad_width: Value, mode: Value | None = None) -> Array:
    return Array(array.dtype, layout.padded(array, pad_width))
