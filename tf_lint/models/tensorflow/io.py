"""Reading, decoding and parsing: `tf.io`."""
from __future__ import annotations

from tf_lint.models.context import Context, Mode
from tf_lint.models.conversion import as_dims
from tf_lint.models.parameters import DTypeArg, Size
from tf_lint.models.registry import ApiName, each, model
from tf_lint.models.tensorflow.static_shapes import data_dependent
from tf_lint.values.base import UNKNOWN, Value
from tf_lint.values.containers import Dict, Entries, List
from tf_lint.values.shapes import Shape
from tf_lint.values.tensors import Tensor, like, unranked_tensor


class FixedLenFeature(Value):
    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor


@model(*each("tf.io", "read_file encode_jpeg serialize_tensor"), ignores="*")
def one_string() -> Tensor:
    return Tensor("string", ())


@model("tf.io.encode_png", ignores="compression")
def encode_png(image: Tensor) -> Tensor:
    return Tensor("string", () if image.rank == 3 else None)


@model(*each("tf.io", "encode_base64 decode_base64 decode_compressed"), ignores="*")
def recode(text: Tensor, /) -> Tensor:
    return like(text, "string")


@model(*each("tf.io", "decode_jpeg decode_png decode_bmp decode_and_crop_jpeg"),
       ignores="contents crop_window ratio fancy_upscaling try_recover_truncated acceptable_fraction dct_method")
def decode_picture(ctx: Context, channels: Size = 0, dtype: DTypeArg = "uint8") -> Tensor:
    side = data_dependent(ctx)
    return Tensor(dtype, (side, side, side if channels == 0 else channels))


@model("tf.io.decode_image", ignores="contents")
def decode_image(ctx: Context, channels: Size = 0, dtype: DTypeArg = "uint8", expand_animations: bool = True) -> Tensor:
    if expand_animations and ctx.mode is Mode.GRAPH:
        return unranked_tensor(dtype)
    return Tensor(dtype, None if expand_animations else (None, None, channels or None))


@model("tf.io.decode_raw", ignores="little_endian", renames={"bytes": "input_bytes"})
def decode_raw(ctx: Context, input_bytes: Tensor, out_type: DTypeArg) -> Tensor:
    return Tensor(out_type, None if input_bytes.shape is None else (*input_bytes.shape, data_dependent(ctx)))


@model("tf.io.parse_tensor", ignores="serialized")
def parse_tensor(ctx: Context, out_type: DTypeArg) -> Tensor:
    return unranked_tensor(out_type) if ctx.mode is Mode.GRAPH else Tensor(out_type)


@model("tf.io.decode_csv", ignores="field_delim use_quote_delim na_value select_cols")
def decode_csv(records: Tensor, record_defaults: list[Tensor]) -> Value:
    return List(tuple(like(records, default.dtype) for default in record_defaults))


@model("tf.io.FixedLenFeature", ignores="default_value")
def fixed_len_feature(shape: Value, dtype: DTypeArg) -> Value:
    return FixedLenFeature(Tensor(dtype, as_dims(shape, scalar=True)))


@model(*each("tf.io", "parse_single_example parse_example"), ignores="example_names")
def parse_example(api: ApiName, serialized: Tensor, features: Dict) -> Value:
    batch: Shape = () if api.endswith("single_example") else serialized.shape

    def parsed(feature: Value) -> Value:
        if not isinstance(feature, FixedLenFeature):
            return UNKNOWN
        shape = feature.tensor.shape
        return Tensor(feature.tensor.dtype, None if batch is None or shape is None else batch + shape)

    known, complete = features.entries
    return Dict(Entries({key: parsed(feature) for key, feature in known.items()}, complete))
