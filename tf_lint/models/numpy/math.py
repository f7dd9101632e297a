"""NumPy's arithmetic: functions of each element, reductions and products."""
from __future__ import annotations

from typing import Annotated

from tf_lint.models import layout
from tf_lint.models.checks import broadcast, dims_of, normalize_axis
from tf_lint.models.context import Context
from tf_lint.models.conversion import as_array
from tf_lint.models.numpy.operators import array_operator, promoted
from tf_lint.models.parameters import Axes
from tf_lint.models.products import dotted
from tf_lint.models.registry import ApiName, each, method, model
from tf_lint.models.suspicions import check_axis_has_choices, reduced_to_loss
from tf_lint.values import dtypes
from tf_lint.values.base import Typed, Unsure, Value
from tf_lint.values.containers import Seq
from tf_lint.values.shapes import product
from tf_lint.values.tensors import Array, Shaped

_REDUCTIONS = "sum prod mean std var max min argmax argmin any all"
_SYMBOLS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "**", "maximum": "+", "minimum": "+",
            "equal": "==", "matmul": "@"}


def _known_array(source: Value) -> Array:
    """NumPy hands other objects, such as a table's column, to their own methods."""
    if not isinstance(source, (Shaped, Typed, Seq)):
        raise Unsure
    return as_array(source)


KnownArray = Annotated[Array, _known_array]


@model(*each("np", "ceil floor sqrt exp log log2 log10 log1p sin cos tan tanh"))
def real_function(api: ApiName, source: KnownArray, /) -> Array:
    # NumPy 2 rounds an integer to itself, where NumPy 1 gives a float.
    widened = "float64" if source.dtype in ("int32", "int64") and api not in ("np.ceil", "np.floor") else None
    return Array(source.dtype if source.dtype in dtypes.FLOATS else widened, source.shape)


@model(*each("np", "abs absolute square sign round around nan_to_num"))
@method(Array, "round")
def same_dtype_function(source: KnownArray, decimals: Value | None = None, /) -> Array:
    result = Array(source.dtype if source.dtype in dtypes.FLOATS | dtypes.INTEGERS else None, source.shape)
    result.suspicion = source.suspicion
    return result


@model(*each("np", "isnan isinf isfinite logical_not"))
def predicate(source: KnownArray, /) -> Array:
    return Array("bool", source.shape)


@model(*each("np", " ".join(_SYMBOLS)))
def binary(ctx: Context, api: ApiName, left: Value, right: Value, /) -> Value:
    return array_operator(ctx, _SYMBOLS[api[3:]], left, right)


@model("np.clip")
@method(Array, "clip")
def clip(source: KnownArray, a_min: Typed, a_max: Typed) -> Array:
    return Array(source.dtype if source.dtype in dtypes.FLOATS else None, source.shape)


@model("np.where")
def where(condition: KnownArray, x: KnownArray, y: KnownArray, /) -> Array:
    return Array(x.dtype if x.dtype == y.dtype else None, broadcast(condition, x, y))


@model(*each("np", _REDUCTIONS + " amax amin median"), ignores="ddof")
@method(Array, _REDUCTIONS, ignores="ddof")
def reduce(
    ctx: Context, api: ApiName, source: KnownArray, /, axis: Axes | None = None, *, keepdims: bool = False
) -> Array:
    name, dtype = api.rpartition(".")[2], source.dtype
    if name.startswith("arg") or name in ("any", "all"):
        dtype = "int64" if name.startswith("arg") else "bool"
    elif name in ("sum", "prod") and dtype not in dtypes.FLOATS:
        dtype = "int64" if dtype in dtypes.SIGNED or dtype == "bool" else None
    elif not name.endswith(("max", "min")) and dtype not in dtypes.FLOATS:
        dtype = "float64" if dtype in dtypes.INTEGERS or dtype == "bool" else None
    if axis is None and name == "mean":
        reduced_to_loss(ctx, source)
    if source.shape is None and (axis is not None or keepdims) or source.shape == () and axis is not None:
        return Array(dtype)
    if name.startswith("arg") and axis is not None and len(axis) == 1:
        check_axis_has_choices(ctx, source, normalize_axis(axis[0], source), name)
    result = Array(dtype, layout.reduced(source, axis, keepdims))
    if result.shape == () and name == "prod" and source.content and dtype == "int64":
        result.content = (product(source.content),)
    if result.shape == () and name.endswith("max") and not name.startswith("arg") and source.labels:
        result.content = (source.labels.high - 1,) if source.labels.reach(source.labels.high - 1) else None
    return result


@model("np.linalg.norm")
def norm(source: KnownArray, /, ord: Value | None = None, axis: Axes | None = None, keepdims: bool = False) -> Array:
    return Array(source.dtype if source.dtype in dtypes.FLOATS else None, layout.reduced(source, axis, keepdims))


@model("np.dot")
@method(Array, "dot")
def dot(first: KnownArray, second: KnownArray, /) -> Array:
    return Array(promoted(first, second), dotted(first, second))


@model("np.outer")
def outer(first: KnownArray, second: KnownArray, /) -> Array:
    return Array(
        first.dtype if first.dtype == second.dtype else None, (product(dims_of(first)), product(dims_of(second)))
    )


@model(*each("np", "sort argsort cumsum"))
@method(Array, "argsort cumsum")
def along_axis(api: ApiName, source: KnownArray, /, axis: int | None = None) -> Array:
    flat = axis is None and api.endswith("cumsum") or source.shape == ()
    if not flat:
        normalize_axis(axis or 0, source)
    dtype = "int64" if api.endswith("argsort") else source.dtype if source.dtype in dtypes.FLOATS else None
    return Array(dtype, (product(dims_of(source)),) if flat else source.shape)


@model("np.unique")
def unique(source: KnownArray, /) -> Array:
    return Array(source.dtype, (None,))
