"""What the user's classes inherit from `tf.Module` and Keras's `Layer`."""
from __future__ import annotations

from tf_lint.api.signature import BindError
from tf_lint.models.context import Context, Mode
from tf_lint.models.conversion import as_dims
from tf_lint.models.python.operators import truth
from tf_lint.models.registry import call_back, inherited
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Const, Value
from tf_lint.values.callables import Arguments
from tf_lint.values.shapes import without_dynamic
from tf_lint.values.structure import NEST
from tf_lint.values.tensors import Shaped, Tensor, TensorShape, Variable

_LAYER = "tf.keras.layers.Layer"


@inherited("tf.Module", "__init__")
@inherited(_LAYER, "__init__ build")
def leaves_attributes_alone(instance: Value, /, *arguments: Value, **options: Value) -> Value:
    return Const(None)


@inherited(_LAYER, "add_weight")
def add_weight(layer: Value, /, *arguments: Value, shape: Value | None = None, **options: Value) -> Value:
    return Variable(None, None if shape is None else without_dynamic(as_dims(shape)))


@inherited(_LAYER, "__call__")
def call_layer(ctx: Context, layer: Value, /, *arguments: Value, **keywords: Value) -> Value:
    inputs = [NEST.map(_as_received, argument) for argument in arguments[:1]]
    with ctx.in_mode(None if ctx.mode is Mode.GRAPH else Mode.EITHER):
        if truth(ctx.attribute(layer, "built")) is not True:
            shapes = NEST.map(
                lambda leaf: TensorShape(leaf.shape) if isinstance(leaf, Tensor) else UNKNOWN, (*inputs, UNKNOWN)[0]
            )
            call_back(ctx, ctx.attribute(layer, "build"), shapes)
            ctx.set_attribute(layer, "built", Const(True))
        try:
            # Keras itself may fill in `training` and `mask`, so no default is certain.
            return ctx.call(ctx.attribute(layer, "call"), Arguments((*inputs, *arguments[1:]), keywords, (UNKNOWN,)))
        except BindError:
            return UNKNOWN


def _as_received(leaf: Value) -> Value:
    """A layer converts arrays, and casts floats to a dtype of its own."""
    if not isinstance(leaf, Shaped):
        return UNKNOWN
    return Tensor(None if leaf.dtype in dtypes.FLOATS else leaf.dtype, leaf.shape)
