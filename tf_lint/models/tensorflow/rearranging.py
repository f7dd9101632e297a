"""Operations that move, join, repeat or select elements."""
from __future__ import annotations

from tf_lint.models import layout
from tf_lint.models.checks import broadcast, dims_of, normalize_axis, same_dtype
from tf_lint.models.context import Context
from tf_lint.models.conversion import as_dims, as_tensor
from tf_lint.models.parameters import Axes, Sizes
from tf_lint.models.registry import model
from tf_lint.models.tensorflow.static_shapes import data_dependent
from tf_lint.values.base import Typed, Unsure, Value
from tf_lint.values.containers import Repeated, Seq, spell_out
from tf_lint.values.shapes import insert_dim, multiply, total, with_dim
from tf_lint.values.tensors import Shaped, Tensor, like, unranked_tensor


@model("tf.reshape")
def reshape(tensor: Tensor, shape: Value) -> Tensor:
    return Tensor(tensor.dtype, layout.reshaped(tensor, as_dims(shape)))


@model("tf.transpose", ignores="conjugate", keeps_dtype=True)
def transpose(a: Tensor, perm: Axes | None = None) -> Tensor:
    return Tensor(a.dtype, layout.transposed(a, perm))


@model("tf.expand_dims", keeps_dtype=True)
def expand_dims(tensor: Tensor, /, axis: int) -> Tensor:
    return Tensor(tensor.dtype, layout.expanded(tensor, axis))


@model("tf.squeeze", keeps_dtype=True)
def squeeze(tensor: Tensor, /, axis: Axes | None = None) -> Tensor:
    return Tensor(tensor.dtype, layout.squeezed(tensor, axis))


@model("tf.identity", "tf.stop_gradient")
def identity(value: Value, /) -> Tensor:
    if not isinstance(value, (Shaped, Typed)):
        raise Unsure  # It also takes datasets and other composite values.
    tensor = as_tensor(value)
    return like(tensor, tensor.dtype)


@model("tf.concat")
def concat(values: Seq, axis: int) -> Tensor:
    if isinstance(values.items, Repeated):
        item = as_tensor(values.items.element)
        if not item.shape or values.items.length is None and not -len(item.shape) <= axis < len(item.shape):
            return Tensor(item.dtype)
        axis = normalize_axis(axis, item)
        return Tensor(item.dtype, with_dim(item.shape, axis, multiply(item.shape[axis], values.items.length)))
    tensors = [as_tensor(item) for item in values.items]
    if len(tensors) == 1:  # Then the axis does not matter.
        return like(tensors[0], tensors[0].dtype)
    dtype = same_dtype(values.items, "concatenate")
    try:
        result = Tensor(dtype, layout.concatenated(tensors, axis))
    except Unsure:
        return Tensor(dtype)
    if result.rank == 1 and dtype in ("int32", "int64"):
        parts = [as_dims(tensor) for tensor in tensors]
        result.content = None if None in parts else tuple(dim for part in parts for dim in part or ())
    return result


@model("tf.stack")
def stack(values: Seq, axis: int = 0) -> Tensor:
    if axis == 0:
        return as_tensor(values)
    if isinstance(values.items, Repeated):
        item = as_tensor(values.items.element)
        shape = (
            None if item.shape is None else insert_dim(item.shape, normalize_axis(axis, item, 1), values.items.length)
        )
        return Tensor(item.dtype, shape)
    dtype = same_dtype(values.items, "stack")
    tensors = [as_tensor(item) for item in values.items]
    return Tensor(dtype, layout.stacked(tensors, axis) if any(tensor.shape is not None for tensor in tensors) else None)


@model("tf.tile", keeps_dtype=True)
def tile(tensor: Tensor, /, multiples: Sizes) -> Tensor:
    if multiples is None or len(multiples) != len(dims_of(tensor)):
        raise Unsure
    return Tensor(tensor.dtype, tuple(map(multiply, dims_of(tensor), multiples)))


@model("tf.pad", ignores="mode constant_values", keeps_dtype=True)
def pad(tensor: Tensor, paddings: Value) -> Tensor:
    if not isinstance(paddings, Seq):
        return Tensor(tensor.dtype, (None,) * len(dims_of(tensor)))
    pairs = [as_dims(pair) or (None,) for pair in spell_out(paddings.items)]
    if len(pairs) != len(dims_of(tensor)):
        raise Unsure
    return Tensor(tensor.dtype, tuple(total((dim, *pair)) for dim, pair in zip(dims_of(tensor), pairs)))


@model("tf.reverse", "tf.roll", "tf.sort", "tf.random.shuffle", ignores="*")
def reorder(tensor: Tensor, /) -> Tensor:
    return like(tensor, tensor.dtype)


@model("tf.broadcast_to")
def broadcast_to(tensor: Tensor, /, shape: Sizes) -> Tensor:
    return Tensor(tensor.dtype, shape and tuple(dim if isinstance(dim, int) else None for dim in shape))


@model("tf.gather", ignores="validate_indices", keeps_dtype=True)
def gather(params: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    shape, axis = dims_of(params), normalize_axis(axis, params)
    return Tensor(params.dtype, (*shape[:axis], *dims_of(indices), *shape[axis + 1:]))


@model("tf.nn.embedding_lookup", ignores="max_norm partition_strategy validate_indices")
def embedding_lookup(params: Value, ids: Tensor) -> Tensor:
    if not isinstance(params, Shaped):
        raise Unsure  # A list holds the shards of one table.
    if not params.shape or ids.shape is None:
        return Tensor(params.dtype)
    return Tensor(params.dtype, (*ids.shape, *params.shape[1:]))


@model("tf.boolean_mask", keeps_dtype=True)
def boolean_mask(ctx: Context, tensor: Tensor, mask: Tensor, axis: int = 0) -> Tensor:
    shape, end = dims_of(tensor), axis + len(dims_of(mask))
    if not 0 <= axis < end <= len(shape):
        raise Unsure
    return Tensor(tensor.dtype, (*shape[:axis], data_dependent(ctx), *shape[end:]))


@model("tf.where", version_1=False)
def where(ctx: Context, condition: Tensor, x: Value | None = None, y: Value | None = None) -> Tensor:
    if x is None or y is None:
        return Tensor("int64", (data_dependent(ctx), condition.rank))
    dtype = same_dtype((x, y), "choose between")
    tensors = condition, as_tensor(x), as_tensor(y)
    return unranked_tensor(dtype) if any(tensor.unranked for tensor in tensors) else Tensor(dtype, broadcast(*tensors))
