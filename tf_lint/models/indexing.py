"""Subscripts of tensors and arrays."""
from __future__ import annotations

from tf_lint.models.checks import broadcast, dims_of, mismatch, notes_on, require_below, show
from tf_lint.models.conversion import as_array, as_dim, range_length, refuse_floats
from tf_lint.models.violations import IndexOutOfRange
from tf_lint.values import dtypes
from tf_lint.values.base import Const, Typed, Unsure, Value, is_none
from tf_lint.values.containers import List, Seq, Slice, Tuple, spell_out
from tf_lint.values.shapes import Dim, Dims, derived, product, shapes_conflict, size_of
from tf_lint.values.tensors import Array, Labels, Shaped, Tensor


def subscript(value: Shaped, index: Value, strict: bool = False) -> Shaped:
    """With `strict`, it is TensorFlow's own indexing, which takes no list or tensor of indices."""
    kind = Array if isinstance(value, Array) else Tensor
    try:
        keys = spell_out(index.items) if isinstance(index, Tuple) else (index,)
        _refuse_bad_keys(value, keys, strict)
        picks = isinstance(value, Array) and not all(map(_is_basic, keys))
        result = kind(
            value.dtype, (_picked_shape if picks else _indexed_shape)(value, keys), _indexed_content(value, index)
        )
    except Unsure:
        return kind(value.dtype)
    result.lifted = any(map(is_none, keys))
    result.labels = labels_left(value, result)
    return result


def labels_left(whole: Shaped, part: Shaped) -> Labels | None:
    labels = whole.labels
    counts = [None if one.shape is None else size_of(product(one.shape)) for one in (whole, part)]
    if labels is None or counts[0] is None or counts[1] is None:
        return None
    if labels.draws is None:
        return labels if counts[0] == counts[1] else None
    return labels._replace(draws=labels.draws * min(counts[1], counts[0]) // max(counts[0], 1))


def _refuse_bad_keys(value: Shaped, keys: tuple[Value, ...], strict: bool) -> None:
    for key in keys:
        for part in key.bounds if isinstance(key, Slice) else [key]:
            if not isinstance(part, Seq) and (strict or isinstance(value, Array)):
                refuse_floats(part)
        listed = isinstance(key, List) or isinstance(key, Shaped) and key.shape and key.dtype in dtypes.INTEGERS
        # Version 1 takes a list that stands alone as one index for each axis.
        if strict and listed and not (isinstance(key, List) and len(keys) == 1):
            raise mismatch(f"a tensor cannot be indexed with {key.describe()}", key, help="use `tf.gather`")


def _is_ellipsis(key: Value) -> bool:
    return isinstance(key, Const) and key.value is ...


def _is_position(key: Value) -> bool:
    if isinstance(key, Shaped):
        return key.shape == () and key.dtype in dtypes.INTEGERS
    return isinstance(key, Typed) and key.kind is int


def _is_basic(key: Value) -> bool:
    return is_none(key) or _is_ellipsis(key) or isinstance(key, Slice) or _is_position(key)


def _indexed_shape(value: Shaped, keys: tuple[Value, ...]) -> Dims:
    if value.shape is None or not all(map(_is_basic, keys)) or sum(map(_is_ellipsis, keys)) > 1:
        raise Unsure
    consuming = [key for key in keys if not is_none(key) and not _is_ellipsis(key)]
    spare = len(value.shape) - len(consuming)
    if spare < 0:
        raise mismatch(f"{len(consuming)} indices are too many for shape {show(value)}", value)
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
                raise IndexOutOfRange(
                    f"index {position} is out of range for an axis of size {size} in shape {show(value)}",
                    notes=notes_on(value),
                )
    return (*result, *remaining)


def _picked_shape(value: Shaped, keys: tuple[Value, ...]) -> Dims:
    """NumPy's indexing by arrays, where those stand side by side."""
    places = [place for place, key in enumerate(keys) if not _is_basic(key) or _is_position(key)]
    if places != list(range(places[0], places[-1] + 1)) or any(
        is_none(key) or _is_ellipsis(key) for key in keys[: places[0]]
    ):
        raise Unsure
    arrays = [as_array(keys[place]) for place in places]
    if len(arrays) == 1 and arrays[0].dtype == "bool":
        picked, count = Array(None, (None,)), len(dims_of(arrays[0]))
        covered = dims_of(value)[places[0]:places[0] + count]
        if count and shapes_conflict(covered, arrays[0].shape):
            raise mismatch(f"a mask of shape {show(arrays[0])} does not fit shape {show(value)}", arrays[0], value)
    elif all(array.dtype in dtypes.INTEGERS for array in arrays):
        picked, count = Array(None, broadcast(*arrays)), len(arrays)
        for array, size in zip(arrays, dims_of(value)[places[0]:]):
            require_below(array, size, "the indices", "items on that axis")
    else:
        raise Unsure
    rest = _indexed_shape(value, (*keys[:places[0]], *[Typed(int)] * count, *keys[places[-1] + 1:]))
    return (*rest[:places[0]], *dims_of(picked), *rest[places[0]:])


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
    return (
        (value.content[position],) if isinstance(position, int) and abs(position + 0.5) < len(value.content) else None
    )
