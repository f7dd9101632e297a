"""Making a dataset from tensors, files or other datasets."""
from __future__ import annotations

from tf_lint.models.conversion import as_dim
from tf_lint.models.numpy.creation import range_size
from tf_lint.models.parameters import DTypeArg
from tf_lint.models.registry import ApiName, each, model
from tf_lint.models.tensorflow.data.elements import as_element, map_tensors
from tf_lint.models.violations import DatasetCombination, DatasetSource, NotATensor, about
from tf_lint.values.base import UNKNOWN, Opaque, Typed, Unsure, Value, is_none
from tf_lint.values.containers import List, Seq, Tuple, length_of, require_small
from tf_lint.values.datasets import ENDLESS, Dataset, Splits
from tf_lint.values.shapes import show_shape, size_of
from tf_lint.values.structure import DATA_NEST, show_path
from tf_lint.values.tensors import Tensor


def version_of(api: str) -> int:
    return 1 if api.startswith("tf.compat.v1.") else 2


def is_certainly_no_dataset(value: Value) -> bool:
    """A tensor of which nothing is known may stand for anything that an unknown value was turned into."""
    if isinstance(value, Tensor):
        return value.dtype is not None or value.shape is not None
    return not isinstance(value, Dataset) and (DATA_NEST.is_leaf(value) or DATA_NEST.is_structure(value))


def _element_from(name: str, tensors: Value) -> Value:
    try:
        return as_element(tensors)
    except NotATensor as fault:
        raise DatasetSource(f"`Dataset.{name}` makes a list into one tensor, but {fault.message}",
                            fault.help, fault.notes) from None


@model("tf.data.Dataset.from_tensors")
def from_tensors(api: ApiName, tensors: Value) -> Value:
    return Dataset(_element_from("from_tensors", tensors), version_of(api), length=1)


@model("tf.data.Dataset.from_tensor_slices")
def from_tensor_slices(api: ApiName, tensors: Value) -> Value:
    if isinstance(tensors, Dataset) and tensors.version:
        raise DatasetSource("`Dataset.from_tensor_slices` gets a dataset, not tensors", "use that dataset as it is",
                            [about(tensors, "it")])
    if isinstance(tensors, Tuple) and length_of(tensors.items) == 0:
        raise DatasetSource("`Dataset.from_tensor_slices` gets an empty tuple, which holds no tensor")
    whole = _element_from("from_tensor_slices", tensors)
    first: Tensor | None = None
    for path, leaf in DATA_NEST.walk(whole):
        if not isinstance(leaf, Tensor) or leaf.shape is None:
            continue
        if leaf.shape == ():
            advice = "a tuple or dict holds separate tensors: put the values of one tensor in a list"
            raise DatasetSource(
                f"`Dataset.from_tensor_slices` cuts along axis 0, but its argument{show_path(path)} is a scalar",
                advice if path else "put it in a list, or use `from_tensors`",
                [about(leaf, "it")],
            )
        if size_of(leaf.shape[0]) is not None:
            first = first or leaf
            if first.shape and size_of(first.shape[0]) != size_of(leaf.shape[0]):
                raise DatasetSource(
                    f"the tensors for `Dataset.from_tensor_slices` differ along axis 0: {show_shape(first.shape)} and "
                    f"{show_shape(leaf.shape)}", "give each one row for each example",
                    [about(first, "one"), about(leaf, "the other")])
    element = map_tensors(lambda tensor: Tensor(tensor.dtype, tensor.shape[1:] if tensor.shape else None), whole)
    return Dataset(element, version_of(api), size_of(first.shape[0]) if first and first.shape else None)


@model("tf.data.Dataset.range")
def range_(api: ApiName, *bounds: Value, output_type: DTypeArg = "int64") -> Value:
    return Dataset(Tensor(output_type, ()), version_of(api), range_size(bounds))


@model("tf.data.Dataset.list_files", *each("tf.data", "TFRecordDataset TextLineDataset FixedLengthRecordDataset"),
       ignores="*")
def records(api: ApiName) -> Value:
    return Dataset(Tensor("string", ()), version_of(api))


@model(*each("tf.data.Dataset", "sample_from_datasets choose_from_datasets load counter random"),
       *each("tf.data.experimental", "make_csv_dataset CsvDataset Counter "
             "sample_from_datasets choose_from_datasets"), ignores="*")
def some_dataset() -> Value:
    """`disable_v2_behavior` changes which version several of these give."""
    return Dataset()


@model("tf.data.Dataset.zip")
def zip_(api: ApiName, *separate: Value, datasets: Value | None = None) -> Value:
    structure = datasets or (separate[0] if len(separate) == 1 else Tuple(separate))
    lengths = []
    for path, leaf in DATA_NEST.walk(structure):
        if is_certainly_no_dataset(leaf):
            advice = (
                "use a tuple, not a list" if isinstance(leaf, List) else "make it one with `Dataset.from_tensor_slices`"
            )
            raise DatasetCombination(
                f"`Dataset.zip` takes datasets, but gets {leaf.describe()}{show_path(path)}",
                advice,
                [about(leaf, "it")],
            )
        lengths.append(leaf.length if isinstance(leaf, Dataset) else None)
    element = DATA_NEST.map(lambda leaf: leaf.element if isinstance(leaf, Dataset) else UNKNOWN, structure)
    require_small(element)
    finite = [length for length in lengths if length is not None and length != ENDLESS]
    return Dataset(element, version_of(api), None if None in lengths or not finite else min(finite))


@model("tensorflow_datasets.load")
def tfds_load(*name: Value, split: Value | None = None, with_info: bool = False, **options: Value) -> Value:
    batch_size = options.get("batch_size")
    if not is_none(batch_size) and (batch_size is None or as_dim(batch_size) in (None, -1)):
        raise Unsure  # -1 gives tensors.
    result: Value
    if split is None:
        result = Splits()
    elif isinstance(split, Seq) and isinstance(split.items, tuple):
        result = (List if isinstance(split, List) else Tuple)(tuple(Dataset() for _ in split.items))
    else:
        result = Dataset() if isinstance(split, Typed) else Opaque()
    return Tuple((result, Opaque())) if with_info else result
