"""Constants, random tensors, variables and placeholders."""
from __future__ import annotations

from tf_lint.models.checks import same_dtype
from tf_lint.models.conversion import as_dim, as_dims, as_static_shape, as_tensor, converts_to, tensor_of
from tf_lint.models.numpy.creation import range_size
from tf_lint.models.parameters import INFER, DTypeArg, Size, Sizes, chosen
from tf_lint.models.registry import method, model
from tf_lint.models.violations import DTypeMismatch, about
from tf_lint.values.base import Const, Unsure, Value
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.shapes import Dynamic, Shape, derived, insert_dim, without_dynamic
from tf_lint.values.tensors import Shaped, Tensor, Variable, like


def _converted(value: Value, dtype: DTypeName) -> Tensor:
    tensor = as_tensor(value)
    if dtype and converts_to(value, dtype) is False:
        raise DTypeMismatch(f"cannot convert {value.describe()} to {dtype}", "use `tf.cast`", [about(value, "it")])
    result = like(tensor, chosen(dtype, tensor.dtype))
    result.content = tensor.content if result.dtype in ("int32", "int64") else None
    return result


@model("tf.constant", ignores="verify_shape")
def constant(value: Value, dtype: DTypeArg = INFER, shape: Value | None = None) -> Tensor:
    tensor = _converted(value, dtype)
    return tensor if shape is None else Tensor(tensor.dtype, as_dims(shape, scalar=True))


@model("tf.convert_to_tensor")
def convert_to_tensor(value: Value, dtype: DTypeArg = INFER) -> Tensor:
    return (
        value
        if isinstance(value, Tensor) and not isinstance(value, Variable) and dtype == INFER
        else _converted(value, dtype)
    )


@model("tf.zeros", "tf.ones", "tf.random.normal", "tf.random.truncated_normal", ignores="mean stddev seed")
def filled(shape: Value, dtype: DTypeArg = "float32") -> Tensor:
    return Tensor(dtype, as_dims(shape, scalar=True))


@model("tf.random.uniform", ignores="seed")
def uniform(
    shape: Sizes, minval: Tensor | None = None, maxval: Tensor | None = None, dtype: DTypeArg = "float32"
) -> Tensor:
    scalar_bounds = all(bound is None or not bound.shape for bound in (minval, maxval))
    return Tensor(dtype, shape if scalar_bounds else None)


@model("tf.fill")
def fill(dims: Sizes, value: Tensor) -> Tensor:
    return Tensor(value.dtype, dims)


@model("tf.zeros_like", "tf.ones_like", ignores="optimize")
def filled_like(tensor: Tensor, /, dtype: DTypeArg = INFER) -> Tensor:
    return like(tensor, chosen(dtype, tensor.dtype))


@model("tf.eye")
def eye(
    num_rows: Size, num_columns: Value | None = None, batch_shape: Sizes = (), dtype: DTypeArg = "float32"
) -> Tensor:
    columns = num_rows if num_columns is None else as_dim(num_columns)
    return Tensor(dtype, None if batch_shape is None else without_dynamic((*batch_shape, num_rows, columns)))


@model("tf.range")
def range_(start: Value, limit: Value | None = None, delta: Value | None = None, dtype: DTypeArg = INFER) -> Tensor:
    bounds = tuple(filter(None, (start, limit, delta))) if limit or not delta else (Const(0), start, delta)
    found = {as_tensor(bound).dtype for bound in bounds}
    widest = next((name for name in ("float64", "float32", "int64", "int32") if name in found), None)
    dims = [as_dim(bound) for bound in bounds]
    length = dims[0] if len(dims) == 1 and isinstance(dims[0], Dynamic) else derived(range_size(bounds), *dims)
    return Tensor(chosen(dtype, None if None in found else widest), (length,))


@model("tf.linspace")
def linspace(start: Value, stop: Value, num: Size) -> Tensor:
    if as_tensor(start).shape != () or as_tensor(stop).shape != ():
        raise Unsure
    dtype = same_dtype((start, stop), "space out")
    return Tensor(None if dtype in ("int32", "int64") else dtype, (num if isinstance(num, int) else None,))


@model("tf.one_hot")
def one_hot(indices: Tensor, depth: Size, on_value: Tensor | None = None, off_value: Tensor | None = None,
            axis: int = -1, dtype: DTypeArg = INFER) -> Tensor:
    given = on_value or off_value
    shape: Shape = None
    if indices.shape is not None and -1 <= axis <= len(indices.shape):
        shape = insert_dim(indices.shape, axis % (len(indices.shape) + 1), depth)
    return Tensor(chosen(dtype, given.dtype if given else "float32"), shape)


@model(
    "tf.Variable", ignores="trainable collections caching_device constraint use_resource synchronization aggregation"
)
def variable(initial_value: Value, dtype: DTypeArg = INFER, shape: Value | None = None,
             validate_shape: bool = True) -> Tensor:
    tensor = _converted(initial_value, dtype)
    known = as_static_shape(shape).shape if shape is not None else tensor.shape if validate_shape else None
    return Variable(tensor.dtype, without_dynamic(known))


@model("tf.compat.v1.get_variable", ignores="regularizer trainable collections caching_device use_resource constraint "
       "synchronization aggregation")
def get_variable(shape: Value | None = None, dtype: DTypeArg = INFER, initializer: Value | None = None) -> Tensor:
    if shape is not None:
        return Variable(chosen(dtype, "float32"), without_dynamic(as_dims(shape, scalar=True)))
    tensor = as_tensor(initializer) if initializer is not None else Tensor()
    return Variable(chosen(dtype, tensor.dtype if isinstance(initializer, Shaped) else None), tensor.shape)


@method(Variable, "assign assign_add assign_sub read_value value", ignores="use_locking")
def assign(target: Variable, /, value: Value | None = None, delta: Value | None = None) -> Tensor:
    return Tensor(target.dtype, target.shape)


@model("tf.compat.v1.placeholder")
def placeholder(dtype: DTypeArg, shape: Value | None = None) -> Tensor:
    return tensor_of(dtype, as_static_shape(shape or Const(None)))


@model("tf.compat.v1.placeholder_with_default")
def placeholder_with_default(default: Tensor, shape: Value, /) -> Tensor:
    return Tensor(default.dtype, without_dynamic(as_static_shape(shape).shape))
