"""Elementwise functions, casts and reductions."""
from __future__ import annotations

from tf_lint.models import layout
from tf_lint.models.checks import same_dtype, same_shape
from tf_lint.models.conversion import as_tensor
from tf_lint.models.parameters import Axes, DTypeArg
from tf_lint.models.registry import ApiName, each, model
from tf_lint.models.tensorflow.operators import elementwise
from tf_lint.values import dtypes
from tf_lint.values.base import Unsure, Value
from tf_lint.values.shapes import product
from tf_lint.values.tensors import Tensor, like

_SYMBOLS = {
    "add": "+", "subtract": "-", "multiply": "*", "divide": "/", "truediv": "/", "floordiv": "//", "floormod": "%",
    "less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">=", "equal": "==", "not_equal": "!=",
}


@model(*each("tf.math", "negative square sqrt rsqrt exp expm1 log log1p sin cos tan tanh sigmoid softplus sign "
             "round floor ceil reciprocal logical_not erf cumsum cumprod l2_normalize"),
       *each("tf.nn", "relu relu6 elu selu gelu silu leaky_relu softsign softmax log_softmax dropout"),
       *each("tf", "clip_by_value clip_by_norm"), ignores="*")
def unary(x: Tensor, /) -> Tensor:
    return like(x, x.dtype)


@model("tf.abs")
def absolute(x: Tensor) -> Tensor:
    return like(x, None if x.dtype in dtypes.COMPLEX else x.dtype)


@model(*each("tf.math", "is_nan is_inf is_finite"))
def predicate(x: Tensor) -> Tensor:
    return like(x, "bool")


def _declare_binary(name: str) -> None:
    @model(f"tf.math.{name}")
    def binary(x: Value, y: Value) -> Tensor:
        return elementwise(_SYMBOLS.get(name, name), x, y)


for _name in (*_SYMBOLS, *"maximum minimum pow squared_difference logical_and logical_or divide_no_nan".split()):
    _declare_binary(_name)


@model("tf.add_n")
def add_n(inputs: list[Value]) -> Tensor:
    if not inputs:
        raise Unsure
    return Tensor(same_dtype(inputs, "add"), same_shape([as_tensor(item) for item in inputs], "add"))


@model("tf.cast", "tf.saturate_cast", "tf.image.convert_image_dtype", ignores="saturate")
def cast(x: Tensor, /, dtype: DTypeArg) -> Tensor:
    result = like(x, dtype)
    result.content = x.content if dtype in ("int32", "int64") else None
    return result


@model(*each("tf.compat.v1", "to_float to_double to_int32 to_int64"))
def cast_to(api: ApiName, x: Tensor) -> Tensor:
    name = api.rpartition("_")[2]
    return cast(x, {"float": "float32", "double": "float64"}.get(name, name))


@model(*each("tf.math", "reduce_sum reduce_mean reduce_max reduce_min reduce_prod reduce_any reduce_all "
             "reduce_logsumexp reduce_std reduce_variance"), keeps_dtype=True)
def reduce(api: ApiName, input_tensor: Tensor, axis: Axes | None = None, keepdims: bool = False) -> Tensor:
    result = Tensor(input_tensor.dtype, layout.reduced(input_tensor, axis, keepdims))
    if api.endswith("prod") and result.shape == () and input_tensor.content is not None:
        result.content = (product(input_tensor.content),)
    return result


@model("tf.argmax", "tf.argmin")
def arg_extreme(tensor: Tensor, /, axis: int = 0, output_type: DTypeArg = "int64") -> Tensor:
    return Tensor(output_type, None if tensor.shape is None else layout.reduced(tensor, [axis], keepdims=False))


@model("tf.math.count_nonzero")
def count_nonzero(
    tensor: Tensor, /, axis: Axes | None = None, keepdims: bool = False, dtype: DTypeArg = "int64"
) -> Tensor:
    return Tensor(dtype, layout.reduced(tensor, axis, keepdims))


@model("tf.histogram_fixed_width", ignores="values value_range")
def histogram(nbins: int = 100, dtype: DTypeArg = "int32") -> Tensor:
    return Tensor(dtype, (nbins,))
