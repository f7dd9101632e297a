"""What a shape and its sizes could do before TensorFlow 2 and Keras 3."""
from __future__ import annotations

from tf_lint.api.history import KERAS_3
from tf_lint.api.rewrite import Rewrite
from tf_lint.models.context import Context
from tf_lint.models.python.methods import other_attribute
from tf_lint.models.registry import attribute
from tf_lint.models.releases.members import keras_tensor_member
from tf_lint.models.releases.violations import DimensionValue, LikelyRemovedMember, RemovedMember
from tf_lint.values.base import UNKNOWN, Const, Opaque, Value
from tf_lint.values.containers import Tuple
from tf_lint.values.keras import KerasShape, KerasValue
from tf_lint.values.tensors import Dimension, PlainSize, ShapeItem

_OF_TENSOR_SHAPES = {"as_list": Rewrite(".", around="list({})"), "ndims": Rewrite(".", around="len({})"),
                     "rank": Rewrite(".", around="len({})"), "dims": Rewrite(".", around="list({})")}


@attribute(Tuple, " ".join(_OF_TENSOR_SHAPES))
@attribute(KerasShape, " ".join(_OF_TENSOR_SHAPES))
def tensor_shape_member(ctx: Context, shape: Tuple | KerasShape, name: str) -> Value:
    if isinstance(shape, Tuple) and not (shape.is_keras_shape and ctx.switches.only_keras(3)):
        return other_attribute(ctx, shape, name)
    fault = RemovedMember(f"a shape has no `{name}`: since {KERAS_3} it is a tuple",
                          f"use `{_OF_TENSOR_SHAPES[name].around.format('shape')}`")
    fault.depends_on_order = isinstance(shape, KerasShape)
    ctx.report(fault.rewritten(_OF_TENSOR_SHAPES[name]))
    return UNKNOWN


@attribute(KerasValue, "*")
def keras_value_attribute(ctx: Context, value: KerasValue, name: str) -> Value:
    keras_tensor_member(ctx, name)
    return KerasShape() if name == "shape" else Opaque()


@attribute(Dimension, "value")
@attribute(PlainSize, "value")
@attribute(ShapeItem, "value")
@attribute(KerasShape, "value")
def dimension_value(ctx: Context, size: Value, name: str) -> Value:
    if ctx.has_version_2_behavior:
        fault = (DimensionValue if isinstance(size, Const) else LikelyRemovedMember)(
            "a size has no `value`: since TensorFlow 2.0 it is an int or None", "use the size itself")
        ctx.report(fault.rewritten(Rewrite(".")))
    return Const(size.value) if isinstance(size, Const) else UNKNOWN
