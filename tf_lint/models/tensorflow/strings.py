"""`tf.strings`."""
from __future__ import annotations

from tf_lint.models import layout
from tf_lint.models.context import Context
from tf_lint.models.parameters import Axes, DTypeArg
from tf_lint.models.registry import each, model
from tf_lint.models.tensorflow.static_shapes import data_dependent
from tf_lint.values.base import Unsure
from tf_lint.values.tensors import Tensor, like


@model(*each("tf.strings", "lower upper strip regex_replace as_string"), ignores="*")
def to_text(text: Tensor, /) -> Tensor:
    return like(text, "string")


@model("tf.strings.length", ignores="unit")
def length(text: Tensor, /) -> Tensor:
    return like(text, "int32")


@model("tf.strings.regex_full_match", ignores="pattern")
def matches(text: Tensor, /) -> Tensor:
    return like(text, "bool")


@model(*each("tf.strings", "to_hash_bucket to_hash_bucket_fast to_hash_bucket_strong"), ignores="*")
def to_bucket(text: Tensor, /) -> Tensor:
    return like(text, "int64")


@model("tf.strings.to_number")
def to_number(text: Tensor, /, out_type: DTypeArg = "float32") -> Tensor:
    return like(text, out_type)


@model(*each("tf.strings", "join format substr"), ignores="*")
def some_text() -> Tensor:
    return Tensor("string")


@model("tf.strings.reduce_join", ignores="separator", keeps_dtype=True)
def reduce_join(inputs: Tensor, axis: Axes | None = None, keepdims: bool = False) -> Tensor:
    return Tensor("string", layout.reduced(inputs, axis, keepdims))


@model(*each("tf.strings", "split bytes_split"), ignores="sep maxsplit", version_1=False)
def split(ctx: Context, text: Tensor, /) -> Tensor:
    if text.shape != ():
        raise Unsure  # The result is ragged.
    return Tensor("string", (data_dependent(ctx),))
