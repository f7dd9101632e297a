"""What a tensor says of itself: `shape`, `dtype`, and the TensorShape and TensorSpec objects."""
from __future__ import annotations

from tf_lint.models.checks import broadcast
from tf_lint.models.context import Context, Mode
from tf_lint.models.conversion import as_static_shape, tensor_of
from tf_lint.models.parameters import DTypeArg
from tf_lint.models.registry import attribute, method, model
from tf_lint.models.releases.members import keras_tensor_member
from tf_lint.models.tracing.symbolic import refuse_numpy
from tf_lint.models.violations import ShapeMismatch, about
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Const, Typed, Value, bool_value
from tf_lint.values.callables import Method, Symbol
from tf_lint.values.containers import List, Repeated, Tuple
from tf_lint.values.dtypes import DType
from tf_lint.values.graphs import Needs
from tf_lint.values.keras import KerasShape
from tf_lint.values.shapes import (
    Dim, Dims, Dynamic, merge_shapes, product, run_time_shape, shapes_conflict, show_shape, without_dynamic)
from tf_lint.values.tensors import (
    Array, Dimension, OpenDimension, PlainSize, ShapeItem, Tensor, TensorShape, TensorSpec, like, same_values)


def data_dependent(ctx: Context) -> Dim:
    """A size that only the data decides, and that a graph therefore cannot know."""
    return Dynamic() if ctx.mode is Mode.GRAPH else None


def as_seen_in(mode: Mode, tensor: Tensor) -> Tensor:
    """A tensor of a graph, as it is where the given mode receives it."""
    if mode is Mode.GRAPH:
        return same_values(like(tensor, tensor.dtype), tensor)
    shape = run_time_shape(tensor.shape) if mode is Mode.EAGER else without_dynamic(tensor.shape)
    return same_values(Tensor(tensor.dtype, shape), tensor)


def dimension(ctx: Context, dim: Dim) -> Value:
    """An item of a TensorShape. One that we do not know may be an int or None."""
    if isinstance(dim, int):
        return Dimension(dim)
    return ShapeItem() if dim is None else OpenDimension() if ctx.switches.version_1_shapes else PlainSize(None)


@attribute(Tensor, "shape dtype ndim")
@attribute(TensorSpec, "shape dtype")
def describe(ctx: Context, value: Tensor | TensorSpec, name: str) -> Value:
    tensor = value.tensor if isinstance(value, TensorSpec) else value
    if name == "ndim":
        return UNKNOWN if tensor.rank is None else Const(tensor.rank)
    if tensor.promotes and tensor.symbolic:  # Keras 3 has a plain tuple and a string.
        return keras_shape(tensor) if name == "shape" and ctx.switches.only_keras(3) else UNKNOWN
    return get_shape(tensor) if name == "shape" else UNKNOWN if tensor.promotes else DType(tensor.dtype)


@model("tf.keras.backend.int_shape")
def int_shape(tensor: Tensor, /) -> Value:
    return UNKNOWN if tensor.shape is None else Tuple(_static_sizes(tensor.shape))


def keras_shape(tensor: Tensor) -> Value:
    """The shape as Keras 3 gives it."""
    if tensor.shape is None:
        return KerasShape()
    shape = Tuple(tuple(PlainSize(size.value) if isinstance(size, Const) else ShapeItem()
                        for size in _static_sizes(tensor.shape)))
    shape.is_keras_shape = True
    return shape


def _static_sizes(shape: Dims) -> tuple[Value, ...]:
    return tuple(UNKNOWN if dim is None else Const(dim) if isinstance(dim, int) else PlainSize(None) for dim in shape)


@model("tf.compat.dimension_value")
def plain_dimension(dimension: Value) -> Value:
    return Const(dimension.value) if isinstance(dimension, Const) else UNKNOWN


@attribute(Tensor, "get_shape")
def shape_method(ctx: Context, tensor: Tensor, name: str) -> Value:
    if tensor.symbolic and ctx.switches.only_keras(3):
        keras_tensor_member(ctx, name)
    return Method(Symbol("Tensor.get_shape"), tensor)


@method(Tensor, "get_shape")
def get_shape(tensor: Tensor, /) -> Value:
    return TensorShape(tensor.shape, tensor.unranked)


@attribute(TensorShape, "rank ndims")
def static_rank(ctx: Context, shape: TensorShape, name: str) -> Value:
    return Const(None) if shape.unranked else UNKNOWN if shape.shape is None else Const(len(shape.shape))


@method(TensorShape, "as_list")
def as_list(shape: TensorShape, /) -> Value:
    if shape.shape is None:
        return List(Repeated())
    return List(_static_sizes(shape.shape))


@method(TensorShape, "num_elements")
def num_elements(shape: TensorShape, /) -> Value:
    count = None if shape.shape is None else product(shape.shape)
    return Const(count) if isinstance(count, int) else UNKNOWN


@attribute(DType, "name base_dtype is_floating is_integer")
def dtype_attribute(ctx: Context, dtype: DType, name: str) -> Value:
    if name == "base_dtype":
        return dtype
    if name == "name":
        return Typed(str) if dtype.name is None or ctx.switches.version_1_shapes else Const(dtype.name)  # `_ref`.
    return bool_value(
        dtype.name in (dtypes.FLOATS if name == "is_floating" else dtypes.INTEGERS) if dtype.name else None
    )


@model("tf.as_dtype")
def as_dtype(dtype: DTypeArg, /) -> Value:
    return DType(dtype)


@model("tf.TensorShape")
def tensor_shape(dims: Value, /) -> Value:
    return as_static_shape(dims)


@model("tf.TensorSpec")
def tensor_spec(shape: Value, dtype: DTypeArg = "float32") -> Value:
    return TensorSpec(tensor_of(dtype, as_static_shape(shape)))


@model("tf.ensure_shape")
def ensure_shape(x: Tensor, shape: Value) -> Tensor:
    claim = as_static_shape(shape)
    if claim.unranked:
        return like(x, x.dtype)
    if shapes_conflict(x.shape, claim.shape):
        raise ShapeMismatch(f"a tensor of shape {show_shape(x.shape)} cannot have the shape {show_shape(claim.shape)}",
                            notes=[about(x, "the tensor")])
    return Tensor(x.dtype, claim.shape if x.unranked else merge_shapes(x.shape, claim.shape))


@method(Tensor, "set_shape")
def set_shape(ctx: Context, tensor: Tensor, /, shape: Value) -> Value:
    refined = ensure_shape(tensor, shape)
    ctx.heap.store(tensor, "shape", refined.shape)
    if tensor.unranked:
        ctx.heap.store(tensor, "unranked", refined.unranked)
    return Const(None)


@method(Tensor, "numpy")
def read_values(ctx: Context, tensor: Tensor, /) -> Value:
    refuse_numpy(ctx, "`numpy()`", [tensor])
    return numpy(tensor)


def numpy(tensor: Tensor, /) -> Value:
    if tensor.dtype in (None, "string"):  # A scalar string comes back as bytes.
        return Array(None, run_time_shape(tensor.shape)) if tensor.shape else UNKNOWN
    return same_values(Array(tensor.dtype, run_time_shape(tensor.shape), run_time_shape(tensor.content)), tensor)


@model("tf.shape", "tf.keras.backend.shape", renames={"out_type": "dtype"}, needs=Needs.PERHAPS)
def shape(tensor: Tensor, /, dtype: DTypeArg = "int32") -> Tensor:
    return Tensor(dtype, (Dynamic() if tensor.unranked else tensor.rank,), tensor.shape)


@model("tf.size", renames={"out_type": "dtype"}, needs=Needs.PERHAPS)
def size(tensor: Tensor, /, dtype: DTypeArg = "int32") -> Tensor:
    return Tensor(dtype, (), None if tensor.shape is None else (product(tensor.shape),))


@model("tf.rank", needs=Needs.PERHAPS)
def rank(tensor: Tensor, /) -> Tensor:
    return Tensor("int32", (), (tensor.rank,))


@model("tf.broadcast_dynamic_shape")
def broadcast_dynamic_shape(shape_x: Tensor, shape_y: Tensor) -> Tensor:
    content = broadcast(Tensor(None, shape_x.content), Tensor(None, shape_y.content))
    return Tensor(shape_x.dtype, (None if content is None else len(content),), run_time_shape(content))
