"""`compile`, `fit`, `evaluate` and `predict`, for built models and for subclasses alike."""
from __future__ import annotations

import functools
from collections.abc import Callable
from typing import NamedTuple

from tf_lint.models.context import Context, Mode
from tf_lint.models.conversion import as_tensor
from tf_lint.models.graphs import replace_tensors, tensors_in
from tf_lint.models.inputs.images import Batches
from tf_lint.models.inputs.preparing import sample_count
from tf_lint.models.keras.losses import aligned, as_loss, check_labels
from tf_lint.models.keras.networks import Network, run_network
from tf_lint.models.registry import F, ApiName, call_back, inherited, method
from tf_lint.models.tensorflow.data.elements import by_batch_size, handed_out
from tf_lint.models.tracing.traces import as_inputs, tracing
from tf_lint.models.violations import ModelInput
from tf_lint.values.base import UNKNOWN, Const, Holder, Opaque, Unsure, Value, is_none, known_int, known_str
from tf_lint.values.containers import AnySequence, Container, Dict, Seq, Stream, Tuple, length_of, spell_out
from tf_lint.values.datasets import Dataset
from tf_lint.values.graphs import Needs
from tf_lint.values.keras import History
from tf_lint.values.shapes import run_time_shape
from tf_lint.values.structure import NEST
from tf_lint.values.tensors import Array, Shaped, Tensor, same_values


class Batch(NamedTuple):
    inputs: Value
    labels: Value | None


def _on_models(names: str) -> Callable[[F], F]:
    def register(function: F) -> F:
        method(Network, names, needs=Needs.NO_GRAPH)(function)
        return inherited("tf.keras.Model", names, needs=Needs.NO_GRAPH)(function)
    return register


@_on_models("compile")
def compile_(ctx: Context, target: Value, /, optimizer: Value | None = None, loss: Value | None = None, *others: Value,
             **options: Value) -> Value:
    chosen_loss = replace_tensors(loss or Const(None), lambda tensor: tensor)
    own_metrics = Tuple(tuple(options.get("metrics", UNKNOWN).parts()))
    if isinstance(target, Network):
        ctx.heap.store(target, "loss", chosen_loss)
        ctx.heap.store(target, "own metrics", own_metrics)
        ctx.heap.store(target, "metrics", History(_metric_names(options.get("metrics", UNKNOWN))))
    else:
        ctx.set_attribute(target, "<loss>", chosen_loss)
        ctx.set_attribute(target, "<own metrics>", own_metrics)
    ctx.heap.escape(value for value in (*others, *options.values()) if not isinstance(value, Container))
    return Const(None)


def _metric_names(metrics: Value) -> frozenset[str]:
    names = [known_str(metric) or "" for metric in metrics.parts()] if isinstance(metrics, Seq) else []
    return frozenset(names if all(names) else ())


@_on_models("fit")
def fit(ctx: Context, target: Value, /, x: Value, y: Value | None = None, batch_size: Value | None = None,
        *others: Value, validation_data: Value | None = None, validation_split: Value | None = None,
        **options: Value) -> Value:
    ctx.heap.escape(options.get("callbacks", UNKNOWN).parts())
    history: Value = target.slots.get("metrics", UNKNOWN) if isinstance(target, Network) else History(frozenset())
    held_out = validation_split or Const(0)
    share = 1 - held_out.value if isinstance(held_out, Const) and held_out.kind in (int, float) else None
    partly = bool(others) or not is_none(options.get("steps_per_epoch"))
    _train(ctx, target, _batches(ctx, x, y, batch_size, None if others else share, partly), "train_step")
    if isinstance(validation_data, Seq) and length_of(validation_data.items) == 2:
        x, y = spell_out(validation_data.items)
    elif isinstance(validation_data, (Dataset, Batches)):
        x, y = validation_data, None
    else:
        return history
    size = options.get("validation_batch_size", batch_size)
    _train(ctx, target, _batches(ctx, x, y, size, partly="validation_steps" in options), "test_step")
    return history


@_on_models("evaluate")
def evaluate(ctx: Context, target: Value, /, x: Value, y: Value | None = None, batch_size: Value | None = None,
             *others: Value, **options: Value) -> Value:
    _train(ctx, target, _batches(ctx, x, y, batch_size, 1, "steps" in options), "test_step")
    return Opaque()


@_on_models("train_on_batch test_on_batch")
def on_batch(ctx: Context, api: ApiName, target: Value, /, x: Value, y: Value | None = None, *others: Value,
             **options: Value) -> Value:
    count = _sample_count([x, y or UNKNOWN])
    _train(
        ctx, target, [Batch(_rows(x, count), y and _rows(y, count))], "train_step" if "train" in api else "test_step"
    )
    return Opaque()


@_on_models("predict predict_on_batch")
def predict(ctx: Context, api: ApiName, target: Value, /, x: Value, batch_size: Value | None = None, *others: Value,
            **options: Value) -> Value:
    if _overrides(ctx, target, "predict_step"):
        raise Unsure
    count, partly = _sample_count([x]), "steps" in options
    batches = [Batch(_rows(x, count), None)] if "batch" in api else _batches(ctx, x, None, batch_size, 1, partly)
    if not batches:
        return UNKNOWN
    outputs, *_ = [_traced(ctx, functools.partial(_forward, ctx, target, batch.inputs)) for batch in batches]
    first = next(tensors_in([batches[0].inputs]), Tensor())

    def gathered(tensor: Tensor) -> Value:
        if not tensor.shape:
            return UNKNOWN  # It may be ragged.
        rows = count if first.shape and first.shape[0] == tensor.shape[0] and not partly else None
        return same_values(Array(tensor.dtype, run_time_shape((rows, *tensor.shape[1:]))), tensor)

    if isinstance(outputs, Seq) and isinstance(outputs.items, tuple) and len(outputs.items) > 1:
        return AnySequence(tuple(replace_tensors(part, gathered) for part in outputs.items))
    return gathered(outputs) if isinstance(outputs, Tensor) else UNKNOWN


def _sample_count(values: list[Value]) -> int | None:
    return sample_count(leaf for value in values for _, leaf in NEST.walk(value) if isinstance(leaf, Shaped))


def _rows(data: Value, count: int | None) -> Value:
    """A batch of the data. Its labels stand for those of the whole."""
    def cut(leaf: Value) -> Value:
        if not isinstance(leaf, Shaped) or not leaf.shape:
            return UNKNOWN
        tensor = same_values(Tensor(leaf.dtype, (count, *leaf.shape[1:])), leaf)
        tensor.source = leaf
        return tensor

    return NEST.map(cut, data)


def _batches(ctx: Context, x: Value, y: Value | None, batch_size: Value | None, share: float | None = 1,
             partly: bool = False) -> list[Batch]:
    """The first batch, and the last if it is smaller. `share` of the samples are used, or with `partly` only some."""
    if isinstance(x, (Dataset, Batches, Stream)):
        if isinstance(x, Dataset):
            elements = [handed_out(one, Mode.GRAPH) for one in by_batch_size(x)[:2 - partly] or [x]]
        else:
            elements = list(x.yielded[:1]) if isinstance(x, Stream) else [x.batch]
        return list(map(_as_batch, elements))
    if isinstance(x, Holder) and not isinstance(x, (Shaped, Container)):  # The user's own `Sequence` of batches.
        getter = ctx.attribute(x, "__getitem__")
        return [_as_batch(call_back(ctx, getter, Const(0)) if ctx.parameters_of(getter) else UNKNOWN)]
    count, size = _sample_count([x, y or UNKNOWN]), 32 if is_none(batch_size) else known_int(batch_size)
    count = None if count is None or share is None else int(count * share)
    sizes: list[int | None] = [None]
    if count and size and size > 0 and not (partly and is_none(batch_size)):
        sizes = [min(size, count), *[count % size] * (count > size and count % size > 0 and not partly)]
    return [Batch(_rows(x, rows), y and _rows(y, rows)) for rows in sizes]


def _as_batch(element: Value) -> Batch:
    if isinstance(element, Tuple) and isinstance(element.items, tuple) and element.items and element.kind is None:
        return Batch(element.items[0], element.items[1] if len(element.items) > 1 else None)
    return Batch(element if NEST.is_leaf(element) else UNKNOWN, None)


def _overrides(ctx: Context, target: Value, name: str) -> bool:
    return not isinstance(target, Network) and ctx.parameters_of(ctx.attribute(target, name)) is not None


def _mode(ctx: Context) -> Mode:
    return Mode.EITHER if ctx.switches.eager_functions else Mode.GRAPH


def _traced(ctx: Context, run: Callable[[], Value]) -> Value:
    """Keras 2 applies AutoGraph to the program's own code in a step, and Keras 3 does not."""
    mode = _mode(ctx)
    with ctx.in_mode(
        mode, False if ctx.switches.only_keras(3) else mode is Mode.GRAPH and ctx.switches.only_keras(2) or None
    ):
        return tracing(ctx, run) if ctx.switches.only_keras(2, 3) else run()


def _fed(ctx: Context, data: Value) -> Value:
    if ctx.mode is Mode.GRAPH:
        as_inputs([data])
    return data


def _forward(ctx: Context, target: Value, inputs: Value) -> Value:
    if isinstance(target, Network):
        return run_network(ctx, target, _fed(ctx, inputs), checked=True)
    # A subclass gets a column for a vector in some releases.
    vector = isinstance(inputs, Shaped) and inputs.rank == 1 and not ctx.switches.only_keras(3)
    return call_back(ctx, target, _fed(ctx, Tensor() if vector else inputs))


def _train(ctx: Context, target: Value, batches: list[Batch], step: str) -> None:
    run = _own_step if _overrides(ctx, target, step) else _standard_step
    for batch in batches:
        _traced(ctx, functools.partial(run, ctx, target, batch, step))


def _own_step(ctx: Context, target: Value, batch: Batch, step: str) -> Value:
    inputs, labels = batch
    data = replace_tensors(inputs if labels is None else Tuple((inputs, labels)),
                           lambda tensor: Tensor(tensor.dtype if tensor.dtype == "float32" else None, tensor.shape))
    with ctx.in_mode(None, False if ctx.switches.only_keras(3) else None):
        return call_back(
            ctx, ctx.attribute(target, step), _fed(ctx, data) if labels or ctx.switches.only_keras(3) else UNKNOWN
        )


def _standard_step(ctx: Context, target: Value, batch: Batch, step: str) -> Value:
    try:
        outputs = _forward(ctx, target, batch.inputs)
    except ModelInput as fault:
        fault.help, fault.remedy = "", None  # With labels beside it, the data is no single example.
        raise
    loss, metrics = (
        target.slots.get(name, UNKNOWN) if isinstance(target, Network) else ctx.attribute(target, f"<{name}>")
        for name in ("loss", "own metrics")
    )
    if batch.labels is None or _overrides(ctx, target, "compute_loss") or not ctx.switches.only_keras(2, 3) and (
            not isinstance(batch.labels, (Shaped, Container))):
        return outputs
    for one_loss, wanted, output in _matched(loss, batch.labels, outputs) or [(loss, UNKNOWN, UNKNOWN)]:
        _compare(ctx, one_loss, wanted, output)
    for metric in metrics.parts():
        _compare_loosely(ctx, metric, "update_state")
    return outputs


def _matched(loss: Value, labels: Value, outputs: Value) -> list[tuple[Value, Value, Value]]:
    """Each output with its loss and its labels, by position or by name."""
    if isinstance(outputs, Dict):
        named = list(outputs.entries.known.items())
    elif isinstance(outputs, Tensor) or isinstance(outputs, Seq) and isinstance(outputs.items, tuple):
        named = [
            (getattr(one, "name", None), one) for one in ([outputs] if isinstance(outputs, Tensor) else outputs.parts())
        ]
    else:
        return []

    def part(value: Value, index: int, name: object) -> Value:
        if isinstance(value, Dict):
            return NEST.at(value, (name,)) if name else UNKNOWN
        if isinstance(value, Seq):
            return (
                NEST.at(value, (index,))
                if length_of(value.items) == len(named) and not isinstance(outputs, Dict)
                else UNKNOWN
            )
        return value if value is loss or len(named) == 1 else UNKNOWN

    return [(part(loss, index, name), part(labels, index, name), output) for index, (name, output) in enumerate(named)]


def _compare(ctx: Context, given: Value, labels: Value, output: Value) -> None:
    loss = as_loss(given)
    if isinstance(labels, Shaped) and isinstance(output, Tensor):
        tensor = as_tensor(labels)
        if loss is not None:
            check_labels(ctx, loss, tensor, output, "fit")
            return
        if ctx.parameters_of(given) is not None and tensor.shape and output.shape and ctx.switches.only_keras(2, 3):
            pairs = {aligned(keras, tensor.shape, output.shape, "fit") for keras in ctx.switches.keras}
            pair = pairs.pop()
            if pair is not None and not pairs:
                truth = Tensor(tensor.dtype if tensor.dtype == "float32" else None, pair[0])
                call_back(ctx, given, _fed(ctx, truth), _fed(ctx, same_values(Tensor(output.dtype, pair[1]), output)))
                return
    if loss is None and isinstance(output, Tensor):
        _compare_loosely(ctx, given, "call")


def _compare_loosely(ctx: Context, given: Value, method: str) -> None:
    """Run the program's own loss or metric on tensors of which only this is known: that they are traced."""
    is_object = isinstance(given, Holder) and not isinstance(given, Container) and ctx.parameters_of(given) is None
    function = ctx.attribute(given, method) if is_object else given
    if ctx.parameters_of(function) is not None and ctx.switches.only_keras(2, 3):
        with ctx.in_mode(None, None if is_object and ctx.autograph else ctx.autograph):
            call_back(ctx, function, _fed(ctx, Tensor()), _fed(ctx, Tensor()))
