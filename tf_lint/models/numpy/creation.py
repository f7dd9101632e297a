"""Making arrays."""
from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Annotated

from tf_lint.models.context import Context
from tf_lint.models.conversion import as_array, as_dim, as_dims, as_numpy_dtype, range_length, refuse_floats
from tf_lint.models.parameters import INFER, Size, chosen
from tf_lint.models.registry import each, library_constant, model
from tf_lint.values import dtypes
from tf_lint.values.base import Const, Typed, Value
from tf_lint.values.containers import MAX_ITEMS
from tf_lint.values.dtypes import DTypeName, NumpyDType
from tf_lint.values.shapes import Dim, Shape, product, run_time_shape, size_of
from tf_lint.values.tensors import Array, Labels, same_values


def read_shape(value: Value) -> Shape:
    refuse_floats(value)
    return run_time_shape(as_dims(value, scalar=True))


ArrayShape = Annotated[Shape, read_shape]
ArrayDType = Annotated[DTypeName, as_numpy_dtype]


def _declare_dtype(spelling: str, name: str) -> None:
    library_constant(f"np.{spelling}")(lambda ctx: NumpyDType(name))


for _name in dtypes.NUMBERS - {"bfloat16"}:
    _declare_dtype(_name, _name)
_declare_dtype("bool_", "bool")
_declare_dtype("double", "float64")


@library_constant("np.newaxis", "tf.newaxis", "tf.compat.v1.newaxis")
def new_axis(ctx: Context) -> Value:
    return Const(None)


@model("NumpyDType.__call__")
def construct(dtype: NumpyDType, value: Array, /) -> Array:
    return converted(value, dtype.name)


def converted(source: Array, dtype: DTypeName) -> Array:
    result = Array(dtype, source.shape, source.content if dtype in ("int32", "int64") else None)
    return result if dtype in ("bool", "int8", "uint8") and dtype != source.dtype else same_values(result, source)


@model(*each("np", "array asarray ascontiguousarray"), ignores="copy order")
def array(source: Array, /, dtype: ArrayDType = INFER) -> Array:
    return converted(source, chosen(dtype, source.dtype))


@model(*each("np", "zeros ones empty"), ignores="order")
def filled(shape: ArrayShape, dtype: ArrayDType = "float64") -> Array:
    return Array(dtype, shape)


@model("np.full")
def full(shape: ArrayShape, fill_value: Array, dtype: ArrayDType = INFER) -> Array:
    return Array(chosen(dtype, fill_value.dtype), shape)


@model(*each("np", "zeros_like ones_like empty_like"))
def filled_like(source: Array, /, dtype: ArrayDType = INFER) -> Array:
    return Array(chosen(dtype, source.dtype), source.shape)


@model("np.eye", "np.identity")
def eye(N: Size, M: Value | None = None, k: Value | None = None, dtype: ArrayDType = "float64") -> Array:
    return Array(dtype, (size_of(N), size_of(N if M is None else as_dim(M))))


@model("np.arange")
def arange(*bounds: Value, dtype: ArrayDType = INFER) -> Array:
    kinds = {as_array(bound).dtype for bound in bounds}
    inferred = None if not kinds <= {"int64", "float64"} else "float64" if "float64" in kinds else "int64"
    result = Array(chosen(dtype, inferred), (range_size(bounds),))
    numbers = [bound.value for bound in bounds if isinstance(bound, Const)]
    if (
        result.dtype == inferred == "int64"
        and 0 < (range_size(bounds) or 0) <= MAX_ITEMS
        and len(numbers) == len(bounds)
    ):
        result.content = tuple(range(*numbers))
    result.labels = counting(bounds)
    return result


def counting(bounds: Sequence[Value]) -> Labels | None:
    numbers = [number for bound in bounds if isinstance(number := size_of(as_dim(bound)), int)]
    low, high = (0, 0, *numbers)[-2:]
    return Labels(low, high) if len(numbers) == len(bounds) < 3 and low < high else None


def drawn_labels(low: Dim, high: Dim, shape: Shape) -> Labels | None:
    count = None if shape is None else size_of(product(shape))
    return Labels(low, high, count) if isinstance(low, int) and isinstance(high, int) and low < high and count else None


def range_size(bounds: tuple[Value, ...]) -> int | None:
    """The length of a range from `stop`, or from `start`, `stop` and perhaps `step`."""
    given = [bound.value if isinstance(bound, Const) else size_of(as_dim(bound)) for bound in bounds]
    numbers = [number for number in given if isinstance(number, (int, float)) and math.isfinite(number)]
    if len(numbers) != len(bounds) or not 1 <= len(bounds) <= 3 or numbers[2:] == [0]:
        return None
    if any(number != int(number) for number in numbers):
        return None  # Rounding decides whether the last step fits.
    return range_length(range(*map(int, numbers)))


@model("np.linspace", ignores="endpoint")
def linspace(start: Typed, stop: Typed, num: Size = 50, *, dtype: ArrayDType = "float64") -> Array:
    return Array(dtype, (size_of(num),))
