"""Making arrays."""
from __future__ import annotations

import math
from typing import Annotated

from tf_lint.models.context import Context
from tf_lint.models.conversion import as_array, as_dim, as_dims, as_numpy_dtype, range_length
from tf_lint.models.parameters import INFER, Size, chosen
from tf_lint.models.registry import ApiName, each, library_constant, model
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Const, Typed, Value, is_none
from tf_lint.values.containers import MAX_ITEMS
from tf_lint.values.dtypes import DTypeName, NumpyDType
from tf_lint.values.shapes import Shape, run_time_shape, size_of
from tf_lint.values.tensors import Array


def _read_shape(value: Value) -> Shape:
    return run_time_shape(as_dims(value, scalar=True))


ArrayShape = Annotated[Shape, _read_shape]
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
    return Array(dtype, source.shape, source.content if dtype in ("int32", "int64") else None)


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
    return result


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


@model(*each("np.random", "rand randn"))
def random_by_dims(*dims: Size) -> Value:
    return Array("float64", run_time_shape(dims)) if dims else Typed(float)


@model(*each("np.random", "random random_sample ranf sample standard_normal"))
def random(size: Value | None = None) -> Value:
    return Typed(float) if size is None else Array("float64", _read_shape(size))


@model(*each("np.random", "normal uniform randint"), ignores="loc scale low high")
def distribution(api: ApiName, first: Value | None = None, second: Value | None = None, /,
                 size: Value | None = None, dtype: ArrayDType = INFER) -> Value:
    default = "int64" if api.endswith("randint") else "float64"
    return (
        Array(chosen(dtype, default), _read_shape(size))
        if size and not is_none(size)
        else _one_draw(api, first, second)
    )


def _one_draw(api: str, *parameters: Value | None) -> Value:
    scalar = api.endswith("randint") and all(isinstance(parameter, Typed) for parameter in parameters if parameter)
    return Typed(int) if scalar and parameters[0] else UNKNOWN
