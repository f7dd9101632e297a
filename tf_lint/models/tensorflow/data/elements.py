"""A dataset's element: how it is made from Python values, and how the program receives it."""
from __future__ import annotations

import functools
from collections.abc import Callable

from tf_lint.models.context import Context, Mode
from tf_lint.models.conversion import as_tensor
from tf_lint.models.tensorflow.callbacks import element_misuse, invoke, watched
from tf_lint.models.tensorflow.static_shapes import as_seen_in, numpy
from tf_lint.models.violations import CallbackParameters, about
from tf_lint.values.base import UNKNOWN, Value, is_none
from tf_lint.values.containers import Dict, List, Tuple, members, require_small
from tf_lint.values.datasets import Dataset, DatasetIterator
from tf_lint.values.shapes import Dynamic
from tf_lint.values.structure import DATA_NEST
from tf_lint.values.tensors import Tensor, like, same_values


def as_element(value: Value) -> Value:
    """Tuples and dicts stay a structure. Anything else, a list too, becomes one tensor."""
    def convert(leaf: Value) -> Value:
        if isinstance(leaf, Dataset):
            nested = any(isinstance(inner, Dataset) for _, inner in DATA_NEST.walk(leaf.element))
            return Dataset(UNKNOWN if nested else leaf.element, 2 if leaf.version else None)
        if is_none(leaf):
            return leaf
        if isinstance(leaf, List) and any(isinstance(item, Dataset) for item in members(leaf.items)):
            return UNKNOWN
        tensor = as_tensor(leaf)
        return same_values(like(tensor, tensor.dtype), tensor)

    require_small(value)
    return DATA_NEST.map(convert, value)


def map_tensors(function: Callable[[Tensor], Value], element: Value) -> Value:
    """For functions that move a tensor's values about. Labels stand for those of the whole dataset."""
    def convert(leaf: Value) -> Value:
        result = function(leaf) if isinstance(leaf, Tensor) else leaf if is_none(leaf) else UNKNOWN
        return same_values(result, leaf) if isinstance(result, Tensor) else result

    return DATA_NEST.map(convert, element)


def handed_out(dataset: Dataset, mode: Mode, as_arrays: bool = False) -> Value:
    """A copy of the element for the program, which may change it."""
    def convert(leaf: Value) -> Value:
        if not isinstance(leaf, Tensor):
            return leaf
        return numpy(leaf) if as_arrays else as_seen_in(mode, leaf)

    return watched(DATA_NEST.map(convert, dataset.element), lambda misuse: element_misuse(misuse, "the dataset"))


def by_batch_size(dataset: Dataset) -> list[Dataset]:
    """For each size that a batch is known to have, a dataset of such batches."""
    symbol, sizes = dataset.batches

    def sized(size: int, tensor: Tensor) -> Value:
        if tensor.shape is None:
            return tensor
        return Tensor(tensor.dtype, tuple(
            Dynamic(size * dim.factor, symbol, dim.factor) if isinstance(dim, Dynamic) and dim.symbol is symbol else dim
            for dim in tensor.shape))

    return [Dataset(map_tensors(functools.partial(sized, size), dataset.element)) for size in sizes]


def elements_of(ctx: Context, source: Dataset | DatasetIterator) -> Value:
    if isinstance(source, Dataset):
        return handed_out(source, ctx.mode)
    return handed_out(source.dataset, ctx.mode, source.gives_arrays)


def trace(ctx: Context, dataset: Dataset, name: str, function: Value) -> Value:
    """Call a function on the element as `tf.data` does: a plain tuple is spread over its parameters."""
    mode = ctx.switches.traced_mode
    element = handed_out(dataset, mode)
    arguments: tuple[Value, ...] | None = (element,)
    advice = "the element is not a tuple, so the function gets one argument"
    if isinstance(element, Tuple) and element.kind is None:
        arguments = element.items if isinstance(element.items, tuple) else None
        advice = "give the function one parameter for each item of the element's tuple"
    elif not isinstance(element, (Tuple, Dict)) and not DATA_NEST.is_leaf(element):
        arguments = None
    try:
        return invoke(
            ctx, f"Dataset.{name}", function, arguments, mode=mode, autograph=mode is Mode.GRAPH, advice=advice
        )
    except CallbackParameters as fault:
        fault.notes = [*fault.notes, about(dataset, "the input")]
        raise
