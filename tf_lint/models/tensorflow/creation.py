"""Constants and random tensors."""
from __future__ import annotations

from tf_lint.models.checks import (
    broadcast, mismatch, ranked, require_dtype, require_kernel, require_rank, same_dtype, short)
from tf_lint.models.context import Context, Mode
from tf_lint.models.conversion import as_dim, as_dims, as_sizes, as_tensor, converts_to, is_float, read_literal
from tf_lint.models.graphs import tensors_in
from tf_lint.models.numpy.creation import counting, drawn_labels, range_size
from tf_lint.models.parameters import INFER, DTypeArg, Size, Sizes, chosen
from tf_lint.models.registry import ApiName, each, model
from tf_lint.models.violations import DTypeMismatch, about
from tf_lint.values import dtypes
from tf_lint.values.base import Const, Quotient, Typed, Unsure, Value
from tf_lint.values.containers import List, Seq
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.graphs import Needs
from tf_lint.values.shapes import (
    Dynamic, Shape, derived, insert_dim, product, run_time_shape, show_shape, size_of, without_dynamic)
from tf_lint.values.tensors import Tensor, Variable, like, same_values


def converted(value: Value, dtype: DTypeName) -> Tensor:
    if dtype != INFER and isinstance(value, Seq) and any(tensors_in([value])):  # Packing casts them.
        return Tensor(dtype, read_literal(value).shape)
    tensor = as_tensor(value)
    if dtype and converts_to(value, dtype) is False:
        raise DTypeMismatch(f"cannot convert {value.describe()} to {dtype}", "use `tf.cast`", [about(value, "it")])
    result = like(tensor, chosen(dtype, tensor.dtype))
    result.content = tensor.content if result.dtype in ("int32", "int64") else None
    return same_values(result, tensor)


def new_shape(value: Value, scalar: bool = True) -> Shape:
    shape = as_sizes(value, scalar)
    if any(isinstance(dim, int) and dim < 0 for dim in shape or ()):
        raise mismatch(f"a tensor cannot have the shape {show_shape(shape)}", value, help="only a reshape takes -1")
    return shape


@model("tf.constant", ignores="verify_shape")
def constant(api: ApiName, value: Value, dtype: DTypeArg = INFER, shape: Value | None = None) -> Tensor:
    tensor = converted(value, dtype)
    if shape is None:
        return tensor
    dims = as_dims(shape, scalar=True)
    given, wanted = (None if sizes is None else size_of(product(sizes)) for sizes in (tensor.shape, dims))
    # In a graph of version 1, a list that is too short is filled up with its last value.
    if given and wanted and wanted > 0 and given not in (1, wanted) and (given > wanted or "compat.v1" not in api):
        raise mismatch(f"{given} values do not fill the shape {show_shape(dims)}", value)
    return Tensor(tensor.dtype, None if dims and -1 in dims else dims)


@model("tf.convert_to_tensor")
def convert_to_tensor(value: Value, dtype: DTypeArg = INFER) -> Tensor:
    if isinstance(value, Tensor) and not isinstance(value, Variable) and dtype == INFER:
        return value
    return converted(value, dtype)


@model("tf.zeros", "tf.ones")
def filled(ctx: Context, shape: Value, dtype: DTypeArg = "float32") -> Tensor:
    if ctx.mode is not Mode.EAGER and any(
        isinstance(size, (Typed, Quotient)) and is_float(size) for size in shape.parts()
    ):
        return Tensor(dtype, as_dims(shape))  # A graph takes a float that is whole.
    return Tensor(dtype, new_shape(shape))


@model("tf.fill")
def fill(dims: Value, value: Tensor) -> Tensor:
    require_rank(value, [0], "the value to fill with")
    return Tensor(value.dtype, new_shape(dims))


@model("tf.zeros_like", "tf.ones_like", *each("tf.keras.backend", "zeros_like ones_like"),
       *each("tf.keras.ops", "zeros_like ones_like"), ignores="optimize", needs=Needs.PERHAPS)
def filled_like(tensor: Tensor, /, dtype: DTypeArg = INFER) -> Tensor:
    return like(tensor, chosen(dtype, tensor.dtype))


@model("tf.eye")
def eye(num_rows: Size, num_columns: Value | None = None, batch_shape: Sizes = (),
        dtype: DTypeArg = "float32") -> Tensor:
    columns = num_rows if num_columns is None else as_dim(num_columns)
    return Tensor(dtype, None if batch_shape is None else without_dynamic((*batch_shape, num_rows, columns)))


@model("tf.range")
def range_(start: Value, limit: Value | None = None, delta: Value | None = None, dtype: DTypeArg = INFER) -> Tensor:
    bounds = tuple(filter(None, (start, limit, delta))) if limit or not delta else (Const(0), start, delta)
    found = {as_tensor(bound).dtype for bound in bounds}
    widest = next((name for name in ("float64", "float32", "int64", "int32") if name in found), None)
    dims = [as_dim(bound) for bound in bounds]
    length = dims[0] if len(dims) == 1 and isinstance(dims[0], Dynamic) else derived(range_size(bounds), *dims)
    result = Tensor(chosen(dtype, None if None in found else widest), (length,))
    result.labels = counting(bounds)
    return result


@model("tf.linspace")
def linspace(start: Value, stop: Value, num: Size) -> Tensor:
    if as_tensor(start).shape != () or as_tensor(stop).shape != ():
        raise Unsure
    dtype = same_dtype((start, stop), "space out")
    return Tensor(None if dtype in ("int32", "int64") else dtype, (num if isinstance(num, int) else None,))


@model("tf.one_hot", "tf.keras.backend.one_hot")
def one_hot(indices: Tensor, depth: Size, /, on_value: Tensor | None = None, off_value: Tensor | None = None,
            axis: int = -1, dtype: DTypeArg = INFER) -> Tensor:
    require_dtype(indices, dtypes.INTEGERS, "the indices of `one_hot`")
    given = on_value or off_value
    shape: Shape = None
    if indices.shape is not None and -1 <= axis <= len(indices.shape):
        shape = insert_dim(indices.shape, axis % (len(indices.shape) + 1), depth)
    return Tensor(chosen(dtype, given.dtype if given else "float32"), shape)


@model("tf.meshgrid")
def meshgrid(*vectors: Tensor, indexing: str = "xy") -> Value:
    sizes = [None if vector.shape is None else size_of(product(vector.shape)) for vector in vectors]
    if indexing == "xy":
        sizes[:2] = sizes[1::-1]
    return List(tuple(Tensor(same_dtype(vectors, "combine"), tuple(sizes)) for _ in vectors))


def _drawn(shape: Value, dtype: DTypeName, *parameters: Tensor | None) -> Tensor:
    if isinstance(shape, Typed) and shape.kind is int:
        raise mismatch(f"the shape of a random tensor must be a list, not {shape.describe()}", shape,
                       help=f"write `[{shape.describe()}]`")
    draws = Tensor(dtype, new_shape(shape, scalar=False))
    given = [parameter for parameter in parameters if parameter is not None and parameter.shape is not None]
    same_dtype((draws, *given), "combine")
    return Tensor(dtype, broadcast(draws, *given))


@model(*each("tf.random", "normal truncated_normal stateless_normal stateless_truncated_normal"), ignores="seed alg",
       needs=Needs.PERHAPS)
def normal(ctx: Context, api: ApiName, shape: Value, mean: Tensor | None = None, stddev: Tensor | None = None,
           dtype: DTypeArg = "float32") -> Tensor:
    require_kernel(ctx, "Erf", Tensor(dtype), short(api))
    return _drawn(shape, dtype, mean, stddev)


@model("tf.random.uniform", "tf.random.stateless_uniform", ignores="seed alg", needs=Needs.PERHAPS)
def uniform(shape: Value, minval: Tensor | None = None, maxval: Tensor | None = None,
            dtype: DTypeArg = "float32") -> Tensor:
    result = _drawn(shape, dtype, minval, maxval)
    if dtype in dtypes.INTEGERS and maxval is not None:
        result.labels = drawn_labels(minval.scalar if minval else 0, maxval.scalar, result.shape)
    return result


@model("tf.random.categorical", "tf.compat.v1.multinomial", "tf.random.stateless_categorical", ignores="seed",
       renames={"output_dtype": "dtype"})
def categorical(logits: Tensor, num_samples: Size, dtype: DTypeArg = "int64") -> Tensor:
    return Tensor(dtype, (ranked(logits, 2, "the logits")[0], size_of(num_samples)))


@model("tf.random.gamma", "tf.random.poisson", ignores="seed", version_1=False)
def by_parameter(shape: Sizes, parameter: Tensor, /, dtype: DTypeArg = "float32") -> Tensor:
    return Tensor(dtype, run_time_shape(shape) if parameter.shape == () else None)
