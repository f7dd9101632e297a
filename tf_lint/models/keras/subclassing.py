"""What the user's classes inherit from `tf.Module` and from Keras's `Layer` and `Model`."""
from __future__ import annotations

from tf_lint.api.signature import BindError
from tf_lint.models.checks import notes_on
from tf_lint.models.context import Context, Mode
from tf_lint.models.conversion import as_dims, as_dtype, as_static_shape
from tf_lint.models.graphs import detached, replace_tensors, tensors_in
from tf_lint.models.keras.core_layers import received
from tf_lint.models.python.operators import truth
from tf_lint.models.registry import call_back, each, inherited, library_constant
from tf_lint.models.tensorflow.static_shapes import keras_shape
from tf_lint.models.tracing.traces import as_inputs
from tf_lint.models.violations import NotATensor
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Const, Detached, Opaque, Typed, Value, is_none, known_str
from tf_lint.values.callables import Arguments
from tf_lint.values.containers import Seq, Tuple, require_small
from tf_lint.values.graphs import Needs
from tf_lint.values.keras import KerasShape, TrainingFlag
from tf_lint.values.shapes import without_dynamic
from tf_lint.values.structure import NEST
from tf_lint.values.tensors import Tensor, TensorShape, Variable

_LAYER, _MODEL = "tf.keras.layers.Layer", "tf.keras.Model"
_FLOAT = "<dtype of the weights>"


@inherited("tf.Module", "__init__")
@inherited("tf.keras.utils.PyDataset", "__init__")
@inherited(_LAYER, "build add_loss get_config get_weights set_weights count_params")
@inherited(_MODEL, "summary save save_weights load_weights")
def leaves_attributes_alone(instance: Value, /, *arguments: Value, **options: Value) -> Value:
    return Opaque()


@library_constant(
    *each("inherited tf.Module", "name variables trainable_variables"),
    *each(f"inherited {_LAYER}", "weights trainable_weights losses metrics dtype compute_dtype trainable"),
    *each(f"inherited {_MODEL}", "optimizer compiled_loss compiled_metrics history"),
)
def detached_attribute(ctx: Context) -> Value:
    return Detached()


@inherited(_LAYER, "__init__")
def initialize(ctx: Context, instance: Value, /, *arguments: Value, **options: Value) -> Value:
    plain = not arguments and options.keys() <= {"name", "trainable"} and not ctx.switches.float_policy
    ctx.set_attribute(instance, _FLOAT, Const("float32") if plain else Typed(str))
    return Const(None)


@inherited(_LAYER, "add_weight", needs=Needs.NO_GRAPH)
def add_weight(ctx: Context, layer: Value, /, *arguments: Value, **options: Value) -> Value:
    """Keras 2 takes the name first, and Keras 3 the shape."""
    shape = options.get("shape") or next(
        (value for value in arguments[:2] if isinstance(value, (Seq, TensorShape))), UNKNOWN
    )
    if isinstance(shape, Seq) and any(map(is_none, shape.parts())):
        raise NotATensor(f"a weight cannot have the shape {shape.describe()}", "its sizes must be known when the layer "
                         "is built, which that of the batch is not", notes_on(shape))
    dtype = as_dtype(options.get("dtype") or ctx.attribute(layer, _FLOAT)) if len(arguments) < 3 else None
    weight = Variable(dtype, without_dynamic(as_dims(shape)))
    weight.promotes = 3 in ctx.switches.keras
    return weight


@inherited(_LAYER, "__call__", needs=Needs.PERHAPS)
def call_layer(ctx: Context, layer: Value, /, *arguments: Value, **keywords: Value) -> Value:
    symbolic = any(tensor.symbolic for tensor in tensors_in([*arguments, *keywords.values()]))
    plain = is_plain(ctx, layer)

    def convert(value: Value) -> Value:
        return replace_tensors(value, lambda tensor: _received(tensor, plain))

    inputs = [convert(received(ctx, argument) if index == 0 else argument) for index, argument in enumerate(arguments)]
    method = ctx.attribute(layer, "call")
    parameters = ctx.parameters_of(method)
    if truth(ctx.attribute(layer, "built")) is not True:
        with ctx.in_mode(Mode.EITHER):  # Keras may lift this out of the graph.
            _build(ctx, layer, inputs[0] if inputs else UNKNOWN)
    if symbolic and not ctx.switches.eager_functions:
        as_inputs(inputs)
    with ctx.in_mode(Mode.GRAPH if symbolic or ctx.mode is Mode.GRAPH else Mode.EITHER, autograph_in_keras(ctx)):
        if (
            symbolic
            and 3 in ctx.switches.keras
            and any(
                ctx.parameters_of(ctx.attribute(layer, name))
                for name in ("compute_output_shape", "compute_output_spec")
            )
        ):
            return _stated_output(ctx, layer, inputs)
        # Keras itself may fill in the flag for training, and the masks.
        filled = {
            name: TrainingFlag() if name == "training" else UNKNOWN
            for name in (parameters or ())[len(inputs) + 1:]
            if name == "training" or name.endswith("mask")
        }
        try:
            result = ctx.call(
                method, Arguments(inputs, filled | {key: convert(value) for key, value in keywords.items()})
            )
        except BindError:
            return UNKNOWN
    require_small(result)
    return replace_tensors(result, detached)


def autograph_in_keras(ctx: Context) -> bool | None:
    """For a layer's `call`, a loss and a metric."""
    if ctx.switches.only_keras(3):
        return False
    return True if ctx.switches.only_keras(2) and ctx.trace is not None and ctx.autograph else None


def is_plain(ctx: Context, layer: Value) -> bool:
    """Whether it is a layer of the user's that passed no options to Keras's constructor."""
    return known_str(ctx.attribute(layer, _FLOAT)) is not None


def _received(tensor: Tensor, plain: bool) -> Tensor:
    copy = tensor if isinstance(tensor, Variable) else detached(tensor)
    if copy is not tensor and copy.dtype in dtypes.FLOATS and not (plain and copy.dtype == "float32"):
        copy.dtype = None
    return copy


def _shapes_of(ctx: Context, inputs: Value) -> Value:
    def shape_of(leaf: Value) -> Value:
        if ctx.switches.only_keras(3):
            return keras_shape(leaf) if isinstance(leaf, Tensor) else KerasShape()
        return TensorShape(leaf.shape) if isinstance(leaf, Tensor) and ctx.switches.only_keras(1, 2) else UNKNOWN

    return NEST.map(shape_of, inputs)


def _build(ctx: Context, layer: Value, inputs: Value) -> None:
    """A layer that unknown code has held may have been built there, for other shapes."""
    fresh = ctx.has_attribute(layer, _FLOAT)
    call_back(ctx, ctx.attribute(layer, "build"), _shapes_of(ctx, inputs if fresh else UNKNOWN))
    ctx.set_attribute(layer, "built", Const(True))


def _stated_output(ctx: Context, layer: Value, inputs: list[Value]) -> Value:
    """Keras 3 takes the layer's word, and runs `call` only once there is data."""
    if (
        len(inputs) != 1
        or not ctx.switches.only_keras(3)
        or ctx.parameters_of(ctx.attribute(layer, "compute_output_spec"))
    ):
        return UNKNOWN
    stated = call_back(ctx, ctx.attribute(layer, "compute_output_shape"), _shapes_of(ctx, inputs[0]))
    flat = isinstance(stated, Tuple) and all(isinstance(part, Typed) for part in stated.parts())
    return Tensor(None, as_static_shape(stated).shape) if flat else UNKNOWN
