"""Attributes and methods of arrays, and the functions that rearrange them."""
from __future__ import annotations

from tf_lint.models import layout
from tf_lint.models.checks import dims_of
from tf_lint.models.context import Context
from tf_lint.models.numpy.creation import ArrayDType, converted, read_shape
from tf_lint.models.numpy.joining import flattened
from tf_lint.models.parameters import Axes
from tf_lint.models.registry import ApiName, attribute, each, method, model
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Typed, Unsure, Value, int_value
from tf_lint.values.containers import List, Repeated, Tuple, repeat
from tf_lint.values.dtypes import NumpyDType
from tf_lint.values.shapes import product, run_time_shape, size_of
from tf_lint.values.tensors import Array


@attribute(Array, "*")
def array_attribute(ctx: Context, array: Array, name: str) -> Value:
    if name == "shape":
        return shape(array)
    if name == "dtype":
        return NumpyDType(array.dtype)
    if name in ("ndim", "size"):
        return int_value(
            None if array.shape is None else array.rank if name == "ndim" else size_of(product(array.shape))
        )
    if name == "T":
        return Array(array.dtype, array.shape and array.shape[::-1])
    if name == "resize":  # It changes the array in place.
        ctx.heap.store(array, "shape", None)
    ctx.heap.escape([array])
    return UNKNOWN


@model("np.shape")
def shape(array: Array, /) -> Value:
    return Tuple(Repeated(Typed(int)) if array.shape is None else tuple(int_value(size_of(dim)) for dim in array.shape))


@method(Array, "astype", ignores="copy")
def astype(array: Array, /, dtype: ArrayDType) -> Array:
    return converted(array, dtype)


@model("np.copy")
@method(Array, "copy")
def copy(array: Array, /) -> Array:
    return converted(array, array.dtype)


@method(Array, "tolist")
def tolist(array: Array, /) -> Value:
    kind = int if array.dtype in dtypes.INTEGERS else float if array.dtype in dtypes.FLOATS else None
    if array.content is not None and array.rank == 1:
        return List(tuple(int_value(size_of(item)) for item in array.content))
    result: Value = Typed(kind) if kind else UNKNOWN
    for dim in reversed(dims_of(array)):
        result = List(Repeated(result, size_of(dim)) if isinstance(result, List) else repeat(result, size_of(dim)))
    return result


@model("np.reshape", ignores="order", keeps_dtype=True, keeps_values=True)
@method(Array, "reshape", ignores="order", keeps_dtype=True, keeps_values=True)
def reshape(array: Array, /, *sizes: Value, newshape: Value | None = None, shape: Value | None = None) -> Array:
    sizes = sizes or tuple(filter(None, (newshape, shape)))
    if not sizes:
        raise Unsure
    wanted = read_shape(sizes[0] if len(sizes) == 1 else Tuple(sizes))
    return Array(array.dtype, run_time_shape(layout.reshaped(array, wanted)))


@model("np.ravel")
@method(Array, "flatten ravel")
def flatten(array: Array, /) -> Array:
    return flattened(array)


@model("np.transpose", keeps_dtype=True)
@method(Array, "transpose", keeps_dtype=True)
def transpose(array: Array, /, *order: Axes, axes: Axes | None = None) -> Array:
    order_given = axes or tuple(axis for part in order for axis in part)
    rank = len(dims_of(array))
    return Array(array.dtype, layout.transposed(array, tuple(axis + rank * (axis < 0) for axis in order_given) or None))


@model("np.expand_dims", keeps_dtype=True, keeps_values=True)
def expand_dims(array: Array, /, axis: int) -> Array:
    return Array(array.dtype, layout.expanded(array, axis))


@model("np.squeeze", keeps_dtype=True, keeps_values=True)
@method(Array, "squeeze", keeps_dtype=True, keeps_values=True)
def squeeze(array: Array, /, axis: Axes | None = None) -> Array:
    return Array(array.dtype, layout.squeezed(array, axis))


@model("np.swapaxes", "np.moveaxis", keeps_dtype=True)
@method(Array, "swapaxes", keeps_dtype=True)
def move_axis(api: ApiName, array: Array, first: int, second: int, /) -> Array:
    return Array(array.dtype, (layout.swapped if api.endswith("swapaxes") else layout.moved)(array, first, second))


@model(*each("np", "flip fliplr flipud roll"), ignores="shift axis", keeps_values=True)
def reorder(array: Array, how: Value | None = None, /) -> Array:
    return Array(array.dtype, array.shape)


@model("np.atleast_2d", keeps_dtype=True)
def atleast_2d(array: Array, /) -> Array:
    return Array(array.dtype, layout.tiled(array, (1, 1)))


@method(Array, "item")
def item(array: Array, /) -> Value:
    kind = int if array.dtype in dtypes.INTEGERS else float if array.dtype in dtypes.FLOATS else None
    return int_value(size_of(array.scalar)) if kind is int else Typed(kind) if kind else UNKNOWN
