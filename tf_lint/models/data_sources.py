"""Where arrays come from: public datasets, image readers and scikit-learn's helpers."""
from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from tf_lint.models import indexing
from tf_lint.models.checks import dims_of, notes_on, ranked, require_below
from tf_lint.models.context import Context
from tf_lint.models.conversion import as_array, as_dim, as_given
from tf_lint.models.numpy.creation import ArrayDType
from tf_lint.models.parameters import Size, Sizes
from tf_lint.models.registry import ApiName, attribute, each, library_constant, method, model
from tf_lint.models.violations import SampleCounts
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Const, Opaque, Typed, Unsure, Value, is_none, known_int, known_str
from tf_lint.values.containers import List, Seq, Tuple, length_of, members
from tf_lint.values.datasets import Dataset
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.shapes import Dim, Dims, Shape, conflict, new_symbol, product, run_time_shape, size_of, total
from tf_lint.values.tensors import Array, Labels, Shaped, Tensor, same_values

# For each dataset: the numbers of training and test examples, one example's shape, one label's, and the classes.
KERAS_DATASETS: dict[str, tuple[int, int, Dims, Dims, int]] = {
    "mnist": (60_000, 10_000, (28, 28), (), 10), "fashion_mnist": (60_000, 10_000, (28, 28), (), 10),
    "cifar10": (50_000, 10_000, (32, 32, 3), (1,), 10), "cifar100": (50_000, 10_000, (32, 32, 3), (1,), 100),
}
_SKLEARN_DATASETS = {"iris": (150, 4, 3), "digits": (1797, 64, 10), "wine": (178, 13, 3), "breast_cancer": (569, 30, 2)}
_CHANNELS = {"rgb": 3, "rgba": 4, "grayscale": 1, "RGB": 3, "RGBA": 4, "L": 1}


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


class Picture(Value):
    """An image of Pillow's."""

    def __init__(self, height: Dim = None, width: Dim = None, channels: int | None = None) -> None:
        self.sides, self.channels = (size_of(height), size_of(width)), channels

    @property
    def as_array(self) -> Array:
        if self.channels is None:
            return Array()
        return Array("uint8", self.sides if self.channels == 1 else (*self.sides, self.channels))


@model("PIL.Image.open")
def open_picture(fp: Value) -> Value:
    return Picture()


@method(Picture, "resize", ignores="*")
def resize_picture(picture: Picture, /, size: Sizes, resample: Value | None = None) -> Value:
    width, height = _pair(size)
    return Picture(height, width, picture.channels)


@method(Picture, "convert")
def convert_picture(picture: Picture, /, mode: str) -> Value:
    return Picture(*picture.sides, _CHANNELS.get(mode))


def _pair(size: Shape) -> tuple[Dim, Dim]:
    return (size[0], size[1]) if size and len(size) >= 2 else (None, None)


@model(
    "tf.keras.preprocessing.image.load_img", "tf.keras.utils.load_img", ignores="path interpolation keep_aspect_ratio"
)
def load_img(grayscale: bool = False, color_mode: str = "rgb", target_size: Sizes = None) -> Value:
    return Picture(*_pair(target_size), 1 if grayscale else _CHANNELS.get(color_mode))


@model("tf.keras.preprocessing.image.img_to_array", "tf.keras.utils.img_to_array")
def img_to_array(ctx: Context, img: Array) -> Array:
    shape = (*img.shape, 1) if img.shape and len(img.shape) == 2 else img.shape
    return Array(None if ctx.switches.float_policy else "float32",
                 (None,) * 3 if ctx.switches.data_format or shape is None else shape)


def _image_batch(ctx: Context, batch: Dims, size: Shape, color_mode: str) -> Dims:
    return (*batch, *((None,) * 3 if ctx.switches.data_format else (*_pair(size), _CHANNELS.get(color_mode))))


def _label_shape(mode: str | None, names: Value | None) -> Dims:
    """The number of classes is that of the folders, unless the program lists them."""
    return (length_of(names.items) if isinstance(names, Seq) else None,) if mode == "categorical" else ()


@model("tf.keras.utils.image_dataset_from_directory", "tf.keras.preprocessing.image_dataset_from_directory",
       ignores="directory shuffle seed validation_split interpolation follow_links crop_to_aspect_ratio verbose")
def image_dataset(
    ctx: Context,
    class_names: Value | None = None,
    color_mode: str = "rgb",
    image_size: Sizes = (256, 256),
    subset: str = "",
    **options: Value,
) -> Value:
    """To `labels`, `label_mode` and `batch_size`, None is not the same as the default."""
    mode, labelled = options.get("label_mode", Const("int")), options.get("labels", Const("inferred"))
    batched = options.get("batch_size", Const(32))
    if (
        subset == "both"
        or "data_format" in options
        or not all(isinstance(one, Typed) for one in (mode, labelled, batched))
    ):
        raise Unsure
    batch: Dims = () if is_none(batched) else (new_symbol(),)
    images = Tensor("float32", _image_batch(ctx, batch, image_size, color_mode))
    if is_none(mode) or is_none(labelled):
        return Dataset(images)
    name = known_str(mode)
    shape = (*batch, 1) if name == "binary" else (*batch, *_label_shape(name, class_names)) if name else None
    return Dataset(Tuple((images, Tensor({"int": "int32", None: None}.get(name, "float32"), shape))))


class ImageGenerator(Value):
    pass


class Batches(Value):
    """A Keras iterator over batches of arrays."""

    def __init__(self, batch: Value) -> None:
        self.batch = batch


@model("tf.keras.preprocessing.image.ImageDataGenerator", ignores="*")
def image_generator(
    ctx: Context, data_format: Value | None = None, preprocessing_function: Value | None = None
) -> Value:
    ctx.heap.escape(filter(None, [preprocessing_function]))
    return ImageGenerator() if data_format is None else UNKNOWN


@method(ImageGenerator, "flow_from_directory", ignores="*")
def flow_from_directory(ctx: Context, generator: ImageGenerator, /, directory: Value, target_size: Sizes = (256, 256),
                        color_mode: str = "rgb", classes: Value | None = None, **options: Value) -> Value:
    images = Array(None, _image_batch(ctx, (None,), target_size, color_mode))
    mode = options.get("class_mode", Const("categorical"))
    if is_none(mode):
        return Batches(images)
    name = known_str(mode)
    known = name in ("categorical", "binary", "sparse")
    return Batches(
        Tuple((images, Array(None, (None, *_label_shape(name, classes)) if known else None))) if name else UNKNOWN
    )


@method(ImageGenerator, "flow", ignores="batch_size shuffle seed subset")
def flow(generator: ImageGenerator, /, x: Shaped, y: Shaped | None = None) -> Value:
    if isinstance(as_given(x), Tuple):
        raise Unsure  # The images, and further inputs.
    images = Array(None, (None, *ranked(x, 4, "the images for `flow`")[1:]))
    if y is not None and x.shape and y.shape and conflict(x.shape[0], y.shape[0]):
        raise SampleCounts(f"there are {x.shape[0]} images, but {y.shape[0]} labels", notes=notes_on(x, y))
    return Batches(images if y is None else Tuple((images, same_values(rows_of(y, None), y))))


class ReadImage(Array):
    may_be_none = True
    """It is None for a missing file."""


@model("cv2.imread")
def imread(filename: Value, flags: Value | None = None) -> Value:
    mode = 1 if flags is None else known_int(flags)
    return ReadImage("uint8", (None, None, 3) if mode == 1 else (None, None)) if mode in (0, 1) else UNKNOWN


def _declare_number(name: str, number: int) -> None:
    library_constant(name)(lambda ctx: Const(number))


for _name, _number in {"IMREAD_GRAYSCALE": 0, "IMREAD_COLOR": 1, "COLOR_BGR2RGB": 4, "COLOR_RGB2BGR": 4,
                       "COLOR_BGR2GRAY": 6, "COLOR_RGB2GRAY": 7, "COLOR_GRAY2RGB": 8, "COLOR_GRAY2BGR": 8}.items():
    _declare_number("cv2." + _name, _number)


@model("cv2.resize", ignores="interpolation")
def resize(src: Array, dsize: Sizes) -> Array:
    width, height = _pair(dsize)
    channels = src.shape and src.shape[2:]
    if channels is None or None in channels or not width or not height:
        return Array(src.dtype)
    return Array(src.dtype, run_time_shape((height, width, *channels * (channels != (1,)))))


@model("cv2.cvtColor")
def convert_colour(src: Array, code: int) -> Array:
    sides = (*(src.shape or ()), None, None)[:2]
    return Array(src.dtype, {4: (*sides, 3), 6: sides, 7: sides, 8: (*sides, 3)}.get(code))


@model("sklearn.model_selection.train_test_split", ignores="random_state shuffle stratify")
def train_test_split(*arrays: Value, test_size: Value | None = None, train_size: Value | None = None) -> Value:
    shaped = [array for array in arrays if isinstance(array, Array) and array.shape]
    count = _common_length(shaped)
    test, train = (
        _part_size(count, size, rounded) for size, rounded in ((test_size, math.ceil), (train_size, math.floor))
    )
    if test_size is None:
        test = _part_size(count, Const(0.25), math.ceil) if train_size is None else count and train and count - train
    if train_size is None:
        train = count and test and count - test
    return List(tuple(rows_of(array, size) if isinstance(array, Array) and array.shape else UNKNOWN
                      for array in arrays for size in (train, test)))


def _common_length(arrays: Sequence[Array]) -> int | None:
    known = {size: array for array in arrays if (size := size_of(dims_of(array)[0])) is not None}
    if len(known) > 1:
        raise SampleCounts("the arrays have different numbers of samples: " + " and ".join(map(str, known)),
                           notes=notes_on(*known.values()))
    return next(iter(known), None)


def _part_size(count: int | None, size: Value | None, rounded: Callable[[float], int]) -> int | None:
    if isinstance(size, Const) and size.kind is float and count is not None and 0 < size.value < 1:
        return rounded(count * size.value)
    return known_int(size)


@model(*(f"sklearn.datasets.load_{name}" for name in _SKLEARN_DATASETS))
def load_table(api: ApiName, *, return_X_y: bool = False) -> Value:
    count, width, classes = _SKLEARN_DATASETS[api.partition("load_")[2]]
    data, target = Array("float64", (count, width)), Array("int64", (count,))
    target.labels = Labels(0, classes)
    return Tuple((data, target)) if return_X_y else Record(data=data, target=target)


class Scaler(Value):
    pass


@model(*each("sklearn.preprocessing", "StandardScaler MinMaxScaler"), ignores="*")
def scaler() -> Value:
    return Scaler()


@method(Scaler, "fit_transform transform inverse_transform")
def scale(scaler: Scaler, data: Array, /) -> Array:
    return Array(data.dtype if data.dtype in dtypes.FLOATS else None, ranked(data, 2, "the data for a scaler"))
