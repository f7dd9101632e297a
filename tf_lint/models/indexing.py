"""Subscripts of tensors and arrays."""
from __future__ import annotations

from tf_lint.models.conversion import as_dim, range_length
from tf_lint.models.violations import ShapeMismatch, about
from tf_lint.values import dtypes
from tf_lint.values.base import Const, Typed, Unsure, Value, is_none
from tf_lint.values.containers import Slice, Tuple, spell_out
from tf_lint.values.shapes import Dim, Dims, Dynamic, derived, show_shape, size_of
from tf_lint.values.tensors import Array, Shaped, Tensor


def subscript(value: Shaped, index: Value) -> Shaped:
    kind = Array if isinstance(value, Array) else Tensor
    try:
        keys = spell_out(index.items) if isinstance(index, Tuple) else (index,)
        return kind(value.dtype, _indexed_shape(value, keys), _indexed_content(value, index))
    except Unsure:
        return kind(value.dtype)


def _is_ellipsis(key: Value) -> bool:
    return isinstance(key, Const) and key.value is ...


def _is_position(key: Value) -> bool:
    if isinstance(key, Shaped):
        return key.shape == () and key.dtype in dtypes.INTEGERS
    return isinstance(key, Typed) and key.kind is int


def _indexed_shape(value: Shaped, keys: tuple[Value, ...]) -> Dims:
    consuming = [key for key in keys if not is_none(key) and not _is_ellipsis(key)]
    if value.shape is None or not all(isinstance(key, Slice) or _is_position(key) for key in consuming):
        raise Unsure
    spare = len(value.shape) - len(consuming)
    if spare < 0:
        raise ShapeMismatch(f"{len(consuming)} indices are too many for shape {show_shape(value.shape)}",
                            notes=[about(value, "it")])
    if sum(map(_is_ellipsis, keys)) > 1:
        raise Unsure
    remaining = list(value.shape)
    result: list[Dim] = []
    for key in keys:
        if is_none(key):
            result.append(1)
        elif _is_ellipsis(key):
            result += remaining[:spare]
            del remaining[:spare]
        elif isinstance(key, Slice):
            result.append(sliced(remaining.pop(0), key))
        else:
            position, size = size_of(as_dim(key)), size_of(remaining.pop(0))
            if position is not None and size is not None and not -size <= position < size:
                raise ShapeMismatch(
                    f"index {position} is out of range for an axis of size {size} in shape {show_shape(value.shape)}",
                    notes=[about(value, "it")])
    return (*result, *remaining)


def sliced(dim: Dim, cut: Slice) -> Dim:
    known = cut.known()
    if known is None:
        return None
    if known in (slice(None), slice(None, None, -1)):
        return dim
    size = size_of(dim)
    if size is None and known.start in (None, 0) and known.step is None:
        return derived(None, dim) if known.stop != 0 else None
    return derived(None if size is None else range_length(range(size)[known]), dim)


def _indexed_content(value: Shaped, index: Value) -> Dims | None:
    if value.content is None or value.rank != 1:
        return None
    if isinstance(index, Slice):
        known = index.known()
        return None if known is None else value.content[known]
    position = as_dim(index)
    return None if position is None or isinstance(position, Dynamic) else (value.content[position],)
