"""Taking rows, and encoding labels and sequences."""
from __future__ import annotations

from collections.abc import Iterable

from tf_lint.models import indexing
from tf_lint.models.checks import dims_of, notes_on, require_below, show
from tf_lint.models.conversion import as_array, as_dim
from tf_lint.models.numpy.creation import ArrayDType
from tf_lint.models.parameters import Size
from tf_lint.models.registry import model
from tf_lint.models.violations import SampleCounts
from tf_lint.values.base import UNKNOWN, Typed, Value
from tf_lint.values.containers import List, Seq, length_of, members
from tf_lint.values.shapes import product, size_of, total
from tf_lint.values.tensors import Array, Labels, Shaped


def rows_of(array: Shaped, count: int | None) -> Array:
    """Some of an array's rows."""
    result = Array(array.dtype, (count, *dims_of(array)[1:]))
    result.labels = indexing.labels_left(array, result)
    return result


@model("tf.keras.utils.to_categorical", ignores="dtype")
def to_categorical(labels: Value, /, num_classes: Value | None = None) -> Value:
    if not isinstance(labels, (Array, Seq, Typed)):  # Keras 3 gives a tensor for a tensor.
        return UNKNOWN
    array, classes = as_array(labels), size_of(as_dim(num_classes or UNKNOWN))
    if num_classes is None and array.labels and array.labels.reach(array.labels.high - 1):
        classes = array.labels.high
    require_below(array, classes, "the labels", "classes")
    shape = array.shape
    if shape and len(shape) > 1 and shape[-1] in (1, None):
        shape = shape[:-1] if shape[-1] else None
    result = Array(None, None if shape is None else (*shape, classes))
    result.labels = Labels(0, 2) if shape is not None and size_of(product(shape)) else None
    return result


@model(
    "tf.keras.preprocessing.sequence.pad_sequences", "tf.keras.utils.pad_sequences", ignores="padding truncating value"
)
def pad_sequences(sequences: Value, maxlen: Size = None, dtype: ArrayDType = "int32") -> Array:
    """Each step is taken to be a number, unless the sequences are known to hold vectors."""
    rows = members(sequences.items) if isinstance(sequences, Seq) else ()
    steps = [step for row in rows if isinstance(row, Seq) for step in members(row.items)]
    whole = sequences.shape if isinstance(sequences, Array) else None
    count = length_of(sequences.items) if isinstance(sequences, Seq) else whole[0] if whole else None
    inner = (
        whole[2:]
        if whole
        else next(
            (array.shape[1:] for array in rows if isinstance(array, Array) and array.shape),
            as_array(steps[0]).shape if steps else None,
        )
    )
    result = Array(dtype, None if inner is None else (count, size_of(maxlen), *inner))
    lengths = [length_of(row.items) if isinstance(row, Seq) else None for row in rows]
    if count == len(rows) and all(length is not None and length <= (size_of(maxlen) or 0) for length in lengths):
        result.labels = as_array(List(tuple(steps))).labels if len(steps) == total(lengths) else None
    return result


def sample_count(arrays: Iterable[Shaped]) -> int | None:
    """The number of rows, which the arrays must share."""
    known = {size: array for array in arrays if array.shape and (size := size_of(array.shape[0])) is not None}
    if len(known) > 1:
        raise SampleCounts("the arrays have different numbers of samples: " + " and ".join(map(show, known.values())),
                           "each needs one row for each example", notes_on(*known.values()))
    return next(iter(known), None)
