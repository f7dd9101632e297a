"""The datasets that Keras and the tutorials of version 1 download."""
from __future__ import annotations


from tf_lint.models.context import Context
from tf_lint.models.conversion import as_array
from tf_lint.models.inputs.preparing import rows_of
from tf_lint.models.parameters import Size
from tf_lint.models.registry import attribute, method, model
from tf_lint.values.base import Const, Opaque, Value
from tf_lint.values.containers import Tuple
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.shapes import Dims, size_of
from tf_lint.values.tensors import Array, Labels

# For each dataset: the numbers of training and test examples, one example's shape, one label's, and the classes.
KERAS_DATASETS: dict[str, tuple[int, int, Dims, Dims, int]] = {
    "mnist": (60_000, 10_000, (28, 28), (), 10), "fashion_mnist": (60_000, 10_000, (28, 28), (), 10),
    "cifar10": (50_000, 10_000, (32, 32, 3), (1,), 10), "cifar100": (50_000, 10_000, (32, 32, 3), (1,), 100),
}


class Record(Value):
    """A library's object, of which some attributes are known."""

    def __init__(self, **attributes: Value) -> None:
        self.attributes = attributes


@attribute(Record, "*")
def record_attribute(ctx: Context, holder: Record, name: str) -> Value:
    return holder.attributes.get(name) or Opaque()


def class_numbers(dtype: DTypeName, shape: Dims, classes: int) -> Array:
    array = Array(dtype, shape)
    array.labels = Labels(0, classes, size_of(shape[0]))  # They come in no order, so a part of them is like a draw.
    return array


def _declare_keras_dataset(name: str) -> None:
    @model(f"tf.keras.datasets.{name}.load_data", ignores="path")
    def load_data(ctx: Context) -> Value:
        *counts, example, label, classes = KERAS_DATASETS[name]
        unsure = ctx.switches.data_format and len(example) == 3
        return Tuple(tuple(Tuple((Array("uint8", (count, *((None,) * 3 if unsure else example))),
                                  class_numbers(None, (count, *label), classes))) for count in counts))


for _name in KERAS_DATASETS:
    _declare_keras_dataset(_name)


@model("tf.keras.datasets.imdb.load_data", "tf.keras.datasets.reuters.load_data", ignores="*")
def load_texts() -> Value:
    """Arrays of lists, whose number depends on the options."""
    return Tuple(tuple(Tuple((Array(None, (None,)), Array(None, (None,)))) for _ in range(2)))


@model("tf.keras.datasets.boston_housing.load_data", ignores="*")
def load_housing() -> Value:
    return Tuple(tuple(Tuple((Array("float64", (None, 13)), Array("float64", (None,)))) for _ in range(2)))


class MnistPart(Record):
    """`train`, `validation` or `test` of the reader in version 1's tutorials."""


@model("tensorflow.examples.tutorials.mnist.input_data.read_data_sets", ignores="seed source_url")
def read_mnist(train_dir: Value, *, one_hot: bool = False, reshape: bool = True, validation_size: int = 5000) -> Value:
    def part(count: int) -> Value:
        return MnistPart(
            images=Array("float32", (count, 784) if reshape else (count, 28, 28, 1)),
            num_examples=Const(count),
            labels=Array("float64", (count, 10)) if one_hot else class_numbers("uint8", (count,), 10),
        )

    return Record(train=part(60_000 - validation_size), validation=part(validation_size), test=part(10_000))


@method(MnistPart, "next_batch", ignores="shuffle")
def next_batch(part: MnistPart, /, batch_size: Size) -> Value:
    arrays = (as_array(part.attributes[name]) for name in ("images", "labels"))
    return Tuple(tuple(rows_of(array, size_of(batch_size)) for array in arrays))
