"""Built-in functions that ask about an object, or reach it by name."""
from __future__ import annotations

from tf_lint.models.context import Context
from tf_lint.models.registry import each, model
from tf_lint.values.base import UNKNOWN, Const, Typed, Unknown, Value, bool_value, known_str
from tf_lint.values.callables import Symbol, Wrapper
from tf_lint.values.containers import AnySequence, Dict, List, NamedTupleClass, Seq, Tuple
from tf_lint.values.datasets import Dataset
from tf_lint.values.dtypes import DType
from tf_lint.values.tensors import Array, Dimension, Shaped, Tensor, TensorShape, TensorSpec, Variable

_BUILTIN_TYPES = {f"builtins.{kind.__name__}": kind for kind in (bool, int, float, str, bytes, list, tuple, dict, set)}
_CONTAINER_TYPES: dict[type, type] = {List: list, Tuple: tuple, Dict: dict}
_DATA = (Typed, Seq, Dict, Shaped, DType, TensorShape, TensorSpec, Dataset)
_LIBRARY_CLASSES: dict[str, type] = {
    "tf.Tensor": Tensor, "tf.Variable": Variable, "tf.TensorShape": TensorShape, "tf.TensorSpec": TensorSpec,
    "tf.data.Dataset": Dataset, "np.ndarray": Array,
}


def is_callable(value: Value) -> bool | None:
    """A NumPy dtype can be called, and a tensor that tells nothing may be some other object."""
    if isinstance(value, Wrapper) or getattr(value, "is_callable", False):
        return True
    vague = isinstance(value, Shaped) and value.dtype is None and value.shape is None
    return False if isinstance(value, _DATA) and not isinstance(value, DType) and not vague else None


@model("builtins.callable")
def callable_(value: Value, /) -> Value:
    return bool_value(is_callable(value))


@model("builtins.isinstance")
def isinstance_(ctx: Context, value: Value, classes: Value, /) -> Value:
    verdicts = {_is_instance(ctx, value, cls) for cls in (classes.parts() if isinstance(classes, Tuple) else [classes])}
    return bool_value(True if True in verdicts else None if None in verdicts else False)


def _is_instance(ctx: Context, value: Value, cls: Value) -> bool | None:
    if isinstance(cls, NamedTupleClass) and isinstance(value, _DATA):
        return isinstance(value, Tuple) and value.kind is cls
    if not (isinstance(value, _DATA) and isinstance(cls, Symbol)):
        return ctx.is_instance(value, cls)
    if isinstance(value, AnySequence) or isinstance(value, Dimension) and ctx.switches.version_1_shapes:
        return None
    if cls.name in _BUILTIN_TYPES:
        if isinstance(value, Array) and not value.shape:
            return None  # `np.float64` is a float.
        kind = value.kind if isinstance(value, Typed) else _CONTAINER_TYPES.get(type(value), object)
        return issubclass(kind, _BUILTIN_TYPES[cls.name])
    if isinstance(value, Shaped) and (value.shape is None or isinstance(value, Array) and value.shape == ()):
        return None  # It may be ragged, sparse, or a NumPy scalar.
    if cls.name in _LIBRARY_CLASSES:
        wanted = _LIBRARY_CLASSES[cls.name]
        if wanted in (Tensor, Variable) and isinstance(value, Tensor):
            return True if wanted is Variable and isinstance(value, Variable) else None
        return isinstance(value, wanted)
    return False if cls.name in ("tf.RaggedTensor", "tf.SparseTensor") else None


@model("builtins.hasattr")
def hasattr_(ctx: Context, value: Value, name: Value, /) -> Value:
    text = known_str(name)
    return bool_value(None if text is None else ctx.has_attribute(value, text))


@model("builtins.getattr")
def getattr_(ctx: Context, value: Value, name: str, /, *default: Value) -> Value:
    present = ctx.has_attribute(value, name) if default else True
    if present is None:
        ctx.heap.escape([value, *default])
        return UNKNOWN
    return ctx.attribute(value, name) if present else default[0]


@model("builtins.setattr")
def setattr_(ctx: Context, target: Value, name: str, value: Value, /) -> Value:
    ctx.set_attribute(target, name, value)
    return Const(None)


@model("builtins.super")
def super_(ctx: Context, *explicit: Value) -> Value:
    if any(isinstance(value, Unknown) for value in explicit[1:]):
        return UNKNOWN
    return ctx.super_object(*explicit[:2])


@model("builtins.type", "builtins.id")
def inspect(value: Value, /) -> Value:
    return UNKNOWN


@model(*each("builtins", "globals exec"))
def reach_variables(ctx: Context, *arguments: Value) -> Value:
    ctx.heap.escape(arguments)
    ctx.forget_variables()
    return UNKNOWN
