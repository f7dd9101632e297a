"""Methods that make one dataset from another."""
from __future__ import annotations

from tf_lint.models.context import Context
from tf_lint.models.conversion import as_tensor
from tf_lint.models.parameters import Size
from tf_lint.models.python.operators import truth
from tf_lint.models.registry import ApiName, each, model
from tf_lint.models.tensorflow.callbacks import invoke
from tf_lint.models.tensorflow.data.elements import as_element, handed_out, map_tensors, trace
from tf_lint.models.tensorflow.data.sources import is_certainly_no_dataset
from tf_lint.models.violations import CallbackResult, DatasetCombination, DatasetSource, NotATensor, Note, about
from tf_lint.values.base import UNKNOWN, Typed, Value, is_none
from tf_lint.values.containers import List, Tuple
from tf_lint.values.datasets import ENDLESS, Dataset
from tf_lint.values.shapes import Dim, Dynamic, join_shapes, prepend, size_of
from tf_lint.values.structure import DATA_NEST, Path, show_path
from tf_lint.values.tensors import Array, Tensor, like, unranked_tensor

# Version 1 datasets inherit these from version 2, and so turn into version 2 datasets.
_LEAVE_VERSION_1 = frozenset("enumerate scan unique take_while rebatch ragged_batch ignore_errors".split())


def methods(names: str) -> list[str]:
    return each("tf.data.Dataset", names)


def derive(ctx: Context, api: str, source: Dataset, element: Value, length: int | None = None) -> Dataset:
    version = source.version
    if not api.startswith("tf.compat.v1."):
        if not ctx.table.modern and api.endswith((".enumerate", ".unbatch")):
            version = 2 if version == 2 and ctx.table.release.major == 2 else None
        elif version == 1:
            version = 2 if api.rpartition(".")[2] in _LEAVE_VERSION_1 and ctx.table.release.major == 2 else None
    if api.endswith((".filter", ".take", ".take_while", ".skip", ".shard")):  # The highest labels may be left out.
        element = DATA_NEST.map(lambda leaf: like(leaf, leaf.dtype) if isinstance(leaf, Tensor) else leaf, element)
    result = Dataset(element, version, length)
    if api.endswith((".map", ".prefetch", ".cache", ".with_options", ".repeat")):
        result.batches = source.batches
    return result


@model(*methods("shuffle prefetch cache with_options"), ignores="*")
def same_elements(ctx: Context, api: ApiName, dataset: Dataset, /) -> Value:
    return derive(ctx, api, dataset, dataset.element, dataset.length)


@model(*methods("skip shard unique ignore_errors snapshot"), ignores="*")
def fewer_elements(ctx: Context, api: ApiName, dataset: Dataset, /) -> Value:
    return derive(ctx, api, dataset, dataset.element)


@model("tf.data.Dataset.take")
def take(ctx: Context, api: ApiName, dataset: Dataset, /, count: Size) -> Value:
    length = None
    if isinstance(count, int) and count >= 0 and dataset.length is not None:
        length = count if dataset.length == ENDLESS else min(count, dataset.length)
    return derive(ctx, api, dataset, dataset.element, length)


@model("tf.data.Dataset.repeat")
def repeat(ctx: Context, api: ApiName, dataset: Dataset, /, count: Size = ENDLESS) -> Value:
    length = ENDLESS if count == ENDLESS else None
    if isinstance(count, int) and count > 0 and dataset.length is not None:
        length = ENDLESS if dataset.length == ENDLESS else dataset.length * count
    return derive(ctx, api, dataset, dataset.element, length)


def batch_dim(dataset: Dataset, batch_size: Dim, drop_remainder: Value | None) -> Dim:
    dropped = drop_remainder is not None and truth(drop_remainder)
    if dropped is not False:
        return batch_size if dropped and isinstance(batch_size, int) else None
    size = size_of(batch_size)
    full = size and dataset.length is not None and (dataset.length == ENDLESS or dataset.length % size == 0)
    return Dynamic(size if full else None, symbol=object())


def batched(tensor: Tensor, dim: Dim) -> Tensor:
    return unranked_tensor(tensor.dtype) if tensor.unranked else Tensor(tensor.dtype, prepend(dim, tensor.shape))


@model("tf.data.Dataset.batch", ignores="num_parallel_calls deterministic")
def batch(
    ctx: Context, api: ApiName, dataset: Dataset, /, batch_size: Size, drop_remainder: Value | None = None
) -> Value:
    dim = batch_dim(dataset, batch_size, drop_remainder)
    result = derive(ctx, api, dataset, map_tensors(lambda tensor: batched(tensor, dim), dataset.element))
    size, length = size_of(batch_size), dataset.length
    if isinstance(dim, Dynamic) and dim.size is None and size and size > 0 and length and length > 0:
        result.batches = dim.symbol, (size, length % size) if length > size else (length,)
    return result


@model("tf.data.Dataset.unbatch")
def unbatch(ctx: Context, api: ApiName, dataset: Dataset, /) -> Value:
    for path, leaf in DATA_NEST.walk(dataset.element):
        if isinstance(leaf, Tensor) and leaf.shape == ():
            raise DatasetSource(f"`Dataset.unbatch` cuts along axis 0, but the element{show_path(path)} is a scalar",
                                notes=[about(dataset, "the input")])
    return derive(ctx, api, dataset, map_tensors(
        lambda tensor: Tensor(tensor.dtype, tensor.shape and tensor.shape[1:]), dataset.element))


@model(*methods("rebatch ragged_batch bucket_by_sequence_length"), ignores="*")
def same_structure(ctx: Context, api: ApiName, dataset: Dataset, /) -> Value:
    return derive(ctx, api, dataset, map_tensors(lambda tensor: Tensor(tensor.dtype), dataset.element))


@model(*methods("scan group_by_window rejection_resample"), ignores="*")
def unknown_elements(ctx: Context, api: ApiName, dataset: Dataset, /, **arguments: Value) -> Value:
    ctx.heap.escape(arguments.values())
    return derive(ctx, api, dataset, UNKNOWN)


@model("tf.data.Dataset.enumerate", ignores="start")
def enumerate_(ctx: Context, api: ApiName, dataset: Dataset, /) -> Value:
    return derive(ctx, api, dataset, Tuple((Tensor("int64", ()), as_element(dataset.element))), dataset.length)


@model("tf.data.Dataset.window", ignores="*")
def window(ctx: Context, api: ApiName, dataset: Dataset, /) -> Value:
    return derive(ctx, api, dataset, map_tensors(lambda tensor: Dataset(tensor, 2), dataset.element))


def _returned(result: Value) -> Note:
    return Note(result.origin, f"the function returns {result.describe()}, from here")


@model("tf.data.Dataset.map", ignores="num_parallel_calls deterministic synchronous use_unbounded_threadpool")
def map_(ctx: Context, api: ApiName, dataset: Dataset, /, map_func: Value) -> Value:
    result = trace(ctx, dataset, "map", map_func)
    if is_none(result):
        raise CallbackResult("the function for `Dataset.map` returns nothing", "return the new element",
                             [Note(map_func.origin, "the function is defined here")])
    try:
        element = as_element(Tuple(result.items) if isinstance(result, List) else result)
    except NotATensor as fault:
        raise CallbackResult(f"`Dataset.map` makes a nested list into one tensor, but {fault.message}",
                             fault.help, [_returned(result)]) from None
    return derive(ctx, api, dataset, element, dataset.length)


@model(*methods("filter take_while"))
def filter_(ctx: Context, api: ApiName, dataset: Dataset, /, predicate: Value) -> Value:
    name = api.rpartition(".")[2]
    result = trace(ctx, dataset, name, predicate)
    if isinstance(result, (Tensor, Array, Typed)):
        tensor = as_tensor(result)
        if is_none(result) or tensor.dtype not in (None, "bool") or tensor.shape:
            raise CallbackResult(f"the function for `Dataset.{name}` must return one bool, not {result.describe()}",
                                 "reduce it with `tf.reduce_all` or `tf.reduce_any`" if tensor.dtype == "bool" else
                                 "return a comparison", [_returned(result)])
    return derive(ctx, api, dataset, dataset.element)


def _require_dataset(name: str, result: Value, advice: str) -> None:
    if is_certainly_no_dataset(result):
        raise CallbackResult(f"the function for `Dataset.{name}` must return a dataset, not {result.describe()}",
                             advice, [_returned(result)])


@model(*methods("flat_map interleave"), ignores="cycle_length block_length num_parallel_calls deterministic")
def flat_map(ctx: Context, api: ApiName, dataset: Dataset, /, map_func: Value) -> Value:
    name = api.rpartition(".")[2]
    result = trace(ctx, dataset, name, map_func)
    _require_dataset(name, result, "wrap it in `Dataset.from_tensor_slices(...)`, or use `map`")
    return derive(ctx, api, dataset, result.element if isinstance(result, Dataset) else UNKNOWN)


@model("tf.data.Dataset.apply")
def apply(ctx: Context, api: ApiName, dataset: Dataset, /, transformation_func: Value) -> Value:
    advice = "`apply` hands over the whole dataset: use `map` for a function of one element"
    result = invoke(ctx, "Dataset.apply", transformation_func, [dataset], advice=advice)
    _require_dataset("apply", result, advice)
    if not isinstance(result, Dataset):
        result = Dataset()
    return Dataset(
        result.element, 1 if dataset.version == 1 else result.version if dataset.version else None, result.length
    )


@model("tf.data.Dataset.reduce")
def reduce(ctx: Context, dataset: Dataset, /, initial_state: Value, reduce_func: Value) -> Value:
    mode = ctx.switches.traced_mode
    # TensorFlow traces again with looser shapes until the state settles.
    state = map_tensors(lambda tensor: Tensor(tensor.dtype), as_element(initial_state))
    invoke(ctx, "Dataset.reduce", reduce_func, [state, handed_out(dataset, mode)], mode=mode,
           advice="the function gets the state and the whole element")
    return map_tensors(lambda tensor: Tensor(tensor.dtype), as_element(initial_state))


@model("tf.data.Dataset.concatenate")
def concatenate(ctx: Context, api: ApiName, first: Dataset, /, dataset: Value) -> Value:
    if is_certainly_no_dataset(dataset):
        raise DatasetCombination(f"`Dataset.concatenate` takes one dataset, but gets {dataset.describe()}",
                                 notes=[about(dataset, "it")])
    other = dataset.element if isinstance(dataset, Dataset) else UNKNOWN

    def refuse(problem: str) -> DatasetCombination:
        return DatasetCombination(f"cannot concatenate the datasets: {problem}", "`map` one of them to match the other",
                                  [about(first, "the first"), about(dataset, "the second")])

    difference = DATA_NEST.difference(first.element, other, types=ctx.table.modern)
    if difference is not None:
        raise refuse(difference.explain("the first gives", "the second gives"))

    def either(path: Path, leaf: Value) -> Value:
        twin = DATA_NEST.at(other, path)
        if not (isinstance(leaf, Tensor) and isinstance(twin, Tensor)):
            return Tensor(leaf.dtype) if isinstance(leaf, Tensor) else UNKNOWN
        if leaf.dtype and twin.dtype and leaf.dtype != twin.dtype:
            raise refuse(f"the first gives {leaf.dtype}{show_path(path)}, but the second gives {twin.dtype}")
        return Tensor(leaf.dtype or twin.dtype, join_shapes(leaf.shape, twin.shape))

    return derive(ctx, api, first, DATA_NEST.map_paths(either, first.element))
