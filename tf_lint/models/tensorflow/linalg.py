"""Products of matrices."""
from __future__ import annotations

from tf_lint.models.checks import broadcast_shapes, can_broadcast, same_dtype
from tf_lint.models.conversion import as_tensor
from tf_lint.models.registry import model
from tf_lint.models.violations import ShapeMismatch, about
from tf_lint.values.base import Value
from tf_lint.values.shapes import Dims, conflict, show_dim, show_shape
from tf_lint.values.tensors import Tensor


@model("tf.matmul", ignores="a_is_sparse b_is_sparse")
def matmul(a: Value, b: Value, transpose_a: bool = False, transpose_b: bool = False,
           adjoint_a: bool = False, adjoint_b: bool = False) -> Tensor:
    dtype = same_dtype((a, b), "multiply")
    first, second = as_tensor(a), as_tensor(b)
    notes = [about(first, "the left one"), about(second, "the right one")]

    def refuse(cause: str) -> ShapeMismatch:
        return ShapeMismatch(
            f"cannot multiply matrices of shapes {show_shape(first.shape)} and {show_shape(second.shape)}: {cause}",
            notes=notes)

    if first.rank in (0, 1) or second.rank in (0, 1):
        raise refuse("each needs at least two axes")
    if first.shape is None or second.shape is None:
        return Tensor(dtype)
    left, right = _turned(first.shape, transpose_a or adjoint_a), _turned(second.shape, transpose_b or adjoint_b)
    if conflict(left[-1], right[-2]):
        raise refuse(f"the inner sizes {show_dim(left[-1])} and {show_dim(right[-2])} differ")
    if not can_broadcast(left[:-2], right[:-2]):
        raise refuse("their batch axes do not broadcast")
    return Tensor(dtype, (*(broadcast_shapes(left[:-2], right[:-2]) or ()), left[-2], right[-1]))


def _turned(shape: Dims, transpose: bool) -> Dims:
    return (*shape[:-2], shape[-1], shape[-2]) if transpose else shape
