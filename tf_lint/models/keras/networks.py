"""`Input`, and the Sequential and functional models that are built on it."""
from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence

from tf_lint.api.changes.members import MODEL, SEQUENTIAL
from tf_lint.api.releases import FIRST_WITH_KERAS_3
from tf_lint.api.rewrite import Rewrite
from tf_lint.models.checks import notes_on, show
from tf_lint.models.context import Context, Mode
from tf_lint.models.conversion import as_static_shape, as_tensor, refuse_floats
from tf_lint.models.graphs import detached, replace_tensors, replay, replaying, source, tensors_in
from tf_lint.models.keras.layer import Layer, declared_input
from tf_lint.models.keras.subclassing import is_plain
from tf_lint.models.parameters import DTypeArg, Text
from tf_lint.models.registry import attribute, call_back, method, model
from tf_lint.models.releases.changed_meaning import changed, crosses
from tf_lint.models.releases.members import member_of_class
from tf_lint.models.remedies import AddBatchAxis
from tf_lint.models.tensorflow.static_shapes import int_shape
from tf_lint.models.violations import ModelInput, Violation, about
from tf_lint.values.base import UNKNOWN, Const, Holder, Opaque, Unsure, Value, known_int
from tf_lint.values.containers import Dict, List, Repeated, Seq, concatenate, spell_out
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.graphs import Needs
from tf_lint.values.heap import Heap
from tf_lint.values.shapes import Dims, Shape, conflict, new_symbol, prepend, shapes_conflict, size_of, without_dynamic
from tf_lint.values.structure import NEST
from tf_lint.values.tensors import Shaped, Tensor, same_values


class Network(Value, Holder):
    """The slots `inputs` and `outputs` hold symbolic tensors once it is built, and `loss` what it was compiled with."""

    is_callable = always_true = True

    def __init__(self, slots: dict[str, Value], layers: List | None = None) -> None:
        Holder.__init__(self, slots)
        self.layers = layers
        """None for a functional model."""

    def describe(self) -> str:
        return "a model"

    def forget(self, heap: Heap) -> Iterable[Value]:
        loss = self.slots.get("loss")
        for name in ("loss", "metrics", "own metrics", *["outputs"] * (self.layers is not None)):
            if self.slots.get(name) is not UNKNOWN:
                heap.write(self, name, UNKNOWN)
        return filter(None, [self.layers, loss])


def symbolic_input(ctx: Context, dtype: DTypeName, shape: Shape) -> Tensor:
    tensor = source(ctx, Tensor(None if ctx.switches.float_policy else dtype, shape))
    tensor.symbolic, tensor.promotes, tensor.origin = True, 3 in ctx.switches.keras, ctx.place
    return tensor


@model(
    "tf.keras.Input", "tf.keras.layers.InputLayer", renames={"input_shape": "shape", "batch_input_shape": "batch_shape"}
)
def input_(ctx: Context, shape: Value | None = None, batch_size: Value | None = None, name: Text = None,
           dtype: DTypeArg = "float32", batch_shape: Value | None = None) -> Value:
    if batch_shape is not None:
        dims = as_static_shape(batch_shape).shape
    else:
        if shape is not None and ctx.switches.only_keras(3):
            refuse_floats(shape)
        dims = prepend(
            new_symbol() if batch_size is None else known_int(batch_size), as_static_shape(shape or UNKNOWN).shape
        )
    tensor = symbolic_input(ctx, dtype, dims)
    tensor.name = name
    return tensor


@model("tf.keras.Model", ignores="trainable", needs=Needs.NO_GRAPH)
def functional(*given: Value, **named: Value) -> Value:
    parts = {**dict(zip(("inputs", "outputs"), given)), **named}
    if not {"inputs", "outputs"} <= parts.keys():
        raise Unsure
    return Network({name: replace_tensors(parts[name], lambda tensor: tensor) for name in ("inputs", "outputs")})


@model("tf.keras.Sequential", ignores="trainable", needs=Needs.NO_GRAPH)
def sequential(ctx: Context, layers: Value | None = None) -> Value:
    network = Network({}, List(()))
    items = ctx.iterate(layers) if layers else ()
    if isinstance(items, Repeated):
        ctx.heap.escape([network, items.element])
    for item in items if isinstance(items, tuple) else ():
        add(ctx, network, item)
    return network


@method(Network, "add", needs=Needs.NO_GRAPH)
def add(ctx: Context, network: Network, /, layer: Value) -> Value:
    if network.layers is None:
        raise Unsure
    is_input = isinstance(layer, Tensor)
    if network.layers.items == () and "inputs" not in network.slots:
        start = layer if is_input else _first_input(ctx, layer)
        for name in ("inputs", "outputs") if start is not None else ():
            ctx.heap.store(network, name, start)
    if not is_input:
        network.layers.change(ctx.heap, concatenate(ctx.heap, network.layers.items, (layer,)))
        if "outputs" in network.slots:
            ctx.heap.store(network, "outputs", _symbolic_call(ctx, network, layer))
    return Const(None)


def _first_input(ctx: Context, layer: Value) -> Value | None:
    """None if the model is built only when it first gets data."""
    if isinstance(layer, Network):
        inputs: Value | None = layer.slots.get("inputs")
        return symbolic_input(ctx, inputs.dtype, inputs.shape) if isinstance(inputs, Tensor) else inputs and UNKNOWN
    if not isinstance(layer, Layer):  # The user's own may have been given an `input_shape`.
        return None if isinstance(layer, Holder) and is_plain(ctx, layer) else UNKNOWN
    shape = declared_input(ctx, layer)
    if shape is None:
        return UNKNOWN if layer.config.keys() & {"input_shape", "batch_input_shape"} else None
    tensor = symbolic_input(ctx, None if "dtype" in layer.config else "float32", shape)
    tensor.origin = layer.origin
    return tensor


def _symbolic_call(ctx: Context, network: Network, layer: Value) -> Value:
    try:
        return call_back(ctx, layer, network.slots["outputs"])
    except Violation as fault:
        ctx.report(fault)
        ctx.heap.escape(filter(None, [network.layers]))  # So that the data does not meet the same fault again.
        return UNKNOWN


@method(Network, "build", needs=Needs.NO_GRAPH)
def build(ctx: Context, network: Network, /, input_shape: Value) -> Value:
    if network.layers is not None and "inputs" not in network.slots:
        start = symbolic_input(ctx, "float32", as_static_shape(input_shape).shape)
        for name in ("inputs", "outputs"):
            ctx.heap.store(network, name, start)
        for layer in spell_out(network.layers.items):
            ctx.heap.store(network, "outputs", _symbolic_call(ctx, network, layer))
    return Const(None)


@attribute(Network, "*")
def network_attribute(ctx: Context, network: Network, name: str) -> Value:
    side, _, shapes = name.partition("_")
    if side in ("input", "output", "inputs", "outputs") and shapes in ("", "shape"):
        tensor = network.slots.get(side.rstrip("s") + "s")
        if name in ("input", "output") and network.layers is not None and crosses(ctx, FIRST_WITH_KERAS_3):
            fault = changed(
                ctx, FIRST_WITH_KERAS_3, f"a Sequential has no `{name}` until it is called", f"use `{name}s`"
            )
            ctx.report(fault.rewritten(Rewrite(f".{name}s[0]")))
        if isinstance(tensor, Tensor):
            return int_shape(tensor) if shapes else List((tensor,)) if side.endswith("s") else tensor
    elif (
        name == "layers" and isinstance(getattr(network.layers, "items", None), tuple) and ctx.switches.only_keras(2, 3)
    ):
        return List(ctx.iterate(network.layers or UNKNOWN))
    elif name in ("pop", "compile_from_config", "loss") or name.startswith("_"):
        ctx.heap.escape([network])
    else:
        outputs = network.slots.get("outputs")
        width = size_of(outputs.shape[-1]) if isinstance(outputs, Tensor) and outputs.shape else None
        return member_of_class(ctx, network, MODEL if network.layers is None else SEQUENTIAL, name, width)
    return Opaque()


@method(Network, "__call__", needs=Needs.PERHAPS)
def call_network(ctx: Context, network: Network, inputs: Value, /, *others: Value, **options: Value) -> Value:
    symbolic = any(tensor.symbolic for tensor in tensors_in([inputs]))
    with ctx.in_mode(Mode.GRAPH if symbolic else None):
        return run_network(ctx, network, inputs, checked=False)


def run_network(ctx: Context, network: Network, data: Value, checked: bool) -> Value:
    """With `checked`, the data comes through `fit` or its kin, which is all that the oldest Keras examines."""
    declared = network.slots.get("inputs")
    pairs = _paired(declared, data) if declared is not None else []
    given = {wanted: _accepted(ctx, network, wanted, value, checked) for wanted, value in pairs}
    if network.layers is None:
        outputs = network.slots.get("outputs", UNKNOWN)
        return replay(ctx, outputs, given) if given else replace_tensors(outputs, lambda tensor: Tensor(tensor.dtype))
    value = next(iter(given.values()), data if declared is None else UNKNOWN)
    if isinstance(value, Shaped):
        value = detached(as_tensor(value))
    if isinstance(network.layers.items, Repeated):
        return UNKNOWN
    with replaying(ctx) if isinstance(declared, Tensor) else contextlib.nullcontext():
        for layer in network.layers.items:
            value = call_back(ctx, layer, value)
    return value


def _paired(declared: Value, data: Value) -> Sequence[tuple[Tensor, Value]]:
    """Each input with its data, as far as that is known."""
    if isinstance(declared, Dict) or isinstance(data, Dict):
        names = declared.entries.known if isinstance(declared, Dict) else {
            tensor.name: tensor for tensor in tensors_in([declared])}
        known = data.entries.known if isinstance(data, Dict) else {}
        return [(tensor, known.get(name, UNKNOWN)) for name, tensor in names.items() if isinstance(tensor, Tensor)]
    try:
        inputs = NEST.flatten(declared)
    except Unsure:
        return []
    parts = data.items if isinstance(data, Seq) and isinstance(data.items, tuple) else (data,)
    if not all(isinstance(part, Shaped) for part in parts):
        parts = parts if len(parts) == len(inputs) > 1 else (UNKNOWN,) * len(inputs)
    elif len(parts) < len(inputs) and all(isinstance(part, Shaped) and part.shape is not None for part in parts):
        raise ModelInput(f"the model has {len(inputs)} inputs, but gets {len(parts)}", "pass a list with one for each",
                         notes_on(*inputs))
    elif len(parts) != len(inputs):
        parts = (UNKNOWN,) * len(inputs)
    return [(tensor, part) for tensor, part in zip(inputs, parts) if isinstance(tensor, Tensor)]


def _accepted(ctx: Context, network: Network, wanted: Tensor, value: Value, checked: bool) -> Tensor:
    """The data as the model's first layer receives it."""
    if not isinstance(value, Shaped) or not value.shape or not wanted.shape:
        sizes_hold = network.layers is None and ctx.switches.only_keras(3) and wanted.shape
        return Tensor(wanted.dtype, (None, *(without_dynamic(wanted.shape) or ())[1:]) if sizes_hold else None)
    outcomes = {_conformed(keras, wanted.shape, value.shape, network.layers is not None, checked)
                for keras in ctx.switches.keras}
    if outcomes == {False}:
        whole = value.source if isinstance(value.source, Shaped) else value
        fault = ModelInput(f"the model takes shape {show(wanted)}, but gets {show(whole)}", "",
                           [about(wanted, "the model's input"), about(whole, "the data")])
        if not shapes_conflict(whole.shape, wanted.shape[1:]):
            fault.help, fault.remedy = "a model takes a batch, even for one example", AddBatchAxis(whole)
        raise fault
    shape = outcomes.pop() if len(outcomes) == 1 else None
    tensor = same_values(Tensor(wanted.dtype, shape if isinstance(shape, tuple) else None), value)
    tensor.origin = value.origin
    return tensor


def _conformed(keras: int, wanted: Dims, given: Dims, sequential: bool, checked: bool) -> Shape | bool:
    """The shape after a trailing axis of size 1 is added or dropped. False if this Keras refuses it."""
    if keras == 1:
        given = (*given, 1) if checked and len(given) == 1 else given
        return given if not checked or not shapes_conflict(wanted[1:], given[1:]) else False
    if len(given) == len(wanted) + 1 and size_of(given[-1]) in (1, None):
        if given[-1] != 1:
            return None
        given = given[:-1]
    elif len(given) == len(wanted) - 1 and wanted[-1] == 1:
        given = (*given, 1)
    if keras == 3 and len(given) != len(wanted):
        return False
    static = tuple(dim if isinstance(dim, int) else None for dim in given)
    return False if not (keras == 3 and sequential) and any(map(conflict, wanted[1:], static[1:])) else given
