"""The image readers of Keras, Pillow and OpenCV."""
from __future__ import annotations


from tf_lint.models.checks import ranked
from tf_lint.models.context import Context
from tf_lint.models.conversion import as_given
from tf_lint.models.inputs.preparing import rows_of, sample_count
from tf_lint.models.parameters import Sizes
from tf_lint.models.registry import library_constant, method, model
from tf_lint.values.base import UNKNOWN, Const, Typed, Unsure, Value, is_none, known_int, known_str
from tf_lint.values.containers import Seq, Tuple, length_of
from tf_lint.values.datasets import Dataset
from tf_lint.values.shapes import Dim, Dims, Shape, new_symbol, run_time_shape, size_of
from tf_lint.values.tensors import Array, Shaped, Tensor, same_values

_CHANNELS = {"rgb": 3, "rgba": 4, "grayscale": 1, "RGB": 3, "RGBA": 4, "L": 1}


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
    sample_count(filter(None, (x, y)))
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
