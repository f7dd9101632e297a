"""Built-in functions."""
from __future__ import annotations

import functools
import math

from tf_lint.models.context import Context
from tf_lint.models.conversion import dataset_as_array
from tf_lint.models.graphs import replace_tensors
from tf_lint.models.inputs.images import Batches
from tf_lint.models.python import operators
from tf_lint.models.python.methods import entries_from
from tf_lint.models.registry import ApiName, call_back, each, model
from tf_lint.models.tensorflow.data.elements import elements_of
from tf_lint.models.tracing.symbolic import is_symbolic
from tf_lint.values.base import UNKNOWN, Const, Typed, Unsure, Value, bool_value, constant, int_value, known_int
from tf_lint.values.callables import ClassMethod, Property, StaticMethod
from tf_lint.values.containers import (
    Dict, Entries, Items, List, Repeated, Slice, Stream, Tuple, length_of, members, repeat)
from tf_lint.values.datasets import Dataset, DatasetIterator
from tf_lint.values.shapes import Dynamic
from tf_lint.values.tensors import Array, Liveness, Shaped, Tensor


@model("builtins.len")
def len_(value: Value, /) -> Value:
    count = operators.length(value)
    return UNKNOWN if count is None and isinstance(value, (Tensor, Dataset)) else int_value(count)  # AutoGraph.


@model("builtins.range")
def range_(ctx: Context, *bounds: Value) -> Value:
    numbers = [known_int(bound) for bound in bounds]
    if any(isinstance(bound, Tensor) for bound in bounds):
        return _tensor_range() if ctx.autograph and any(is_symbolic(ctx, bound) for bound in bounds) else UNKNOWN
    if None in numbers or not 1 <= len(numbers) <= 3 or numbers[2:] == [0]:
        return Typed(range)
    return Const(range(*(number or 0 for number in numbers)))


def _tensor_range() -> Tensor:
    """What AutoGraph makes of it."""
    tensor = Tensor(None, (Dynamic(),))
    tensor.liveness = Liveness.IN_GRAPH
    return tensor


@model(*each("builtins", "int float bool"))
def number(api: ApiName, value: Value, /) -> Value:
    kind: type = {"builtins.int": int, "builtins.float": float, "builtins.bool": bool}[api]
    if kind is bool:
        return bool_value(operators.truth(value))
    if isinstance(value, Array) and isinstance(value.scalar, int):
        value = Const(value.scalar)
    try:
        return constant(kind(operators.plain(value)))
    except (Unsure, TypeError, ValueError, OverflowError):
        return UNKNOWN if isinstance(value, Tensor) else Typed(kind)  # AutoGraph casts a tensor.


@model(*each("builtins", "str repr format"))
def text(api: ApiName, *values: Value) -> Value:
    if api == "builtins.str" and len(values) == 1 and isinstance(values[0], Const) and values[0].kind in (int, str):
        return Const(str(values[0].value))
    return Typed(str)


@model("builtins.print")
def print_(*values: Value, **options: Value) -> Value:
    return Const(None)


@model("builtins.list", "builtins.tuple")
def sequence(ctx: Context, api: ApiName, source: Value | None = None, /) -> Value:
    items = () if source is None else ctx.iterate(source)
    items = Repeated(items.element, items.length) if isinstance(items, Repeated) and items.samples else items
    return List(items) if api == "builtins.list" else Tuple(items)


@model("builtins.dict", "collections.OrderedDict")
def dict_(ctx: Context, source: Value | None = None, /, **keywords: Value) -> Value:
    return Dict(operators.updated(ctx, entries_from(ctx, source), Entries(dict(keywords.items()))))


@model("builtins.set")
def set_(ctx: Context, source: Value | None = None, /) -> Value:
    ctx.heap.escape(members(ctx.iterate(source)) if source else ())
    return Typed(set)


@model("builtins.slice")
def slice_(*bounds: Value) -> Value:
    start, stop, step = (*([Const(None)] * (len(bounds) == 1)), *bounds, Const(None), Const(None), Const(None))[:3]
    return Slice(start, stop, step)


def zipped(ctx: Context, runs: list[Items]) -> Items:
    lengths = [length_of(run) for run in runs]
    count = None if None in lengths else min((length or 0 for length in lengths), default=0)
    if count is not None and any(isinstance(run, tuple) for run in runs):
        return tuple(Tuple(tuple(run[index] if isinstance(run, tuple) else run.element for run in runs))
                     for index in range(count))
    return Repeated(Tuple(tuple(ctx.heap.join(members(run)) for run in runs)), count)


@model("builtins.zip", ignores="strict")
def zip_(ctx: Context, *sources: Value) -> Value:
    return Stream(zipped(ctx, [ctx.iterate(source) for source in sources]))


@model("builtins.enumerate")
def enumerate_(ctx: Context, iterable: Value, start: int = 0) -> Value:
    items = ctx.iterate(iterable)
    if isinstance(items, tuple):
        return Stream(tuple(Tuple((Const(index), item)) for index, item in enumerate(items, start)))
    index = UNKNOWN if isinstance(iterable, Dataset) else Typed(int)  # AutoGraph counts in a tensor.
    samples = tuple(Tuple((index, sample)) for sample in items.samples)
    return Stream(Repeated(Tuple((index, items.element)), items.length, samples))


@model("builtins.reversed")
def reversed_(ctx: Context, source: Value, /) -> Value:
    items = ctx.iterate(source)
    return Stream(items[::-1] if isinstance(items, tuple) else Repeated(items.element, items.length))


@model("builtins.sorted")
def sorted_(ctx: Context, source: Value, /, **options: Value) -> Value:
    items = ctx.iterate(source)
    ctx.heap.escape(options.values())
    if isinstance(items, tuple) and not options:
        try:
            return List(tuple(sorted(items, key=operators.plain)))
        except (Unsure, TypeError):
            pass
    return List(repeat(ctx.heap.join(members(items)), length_of(items)))


@model("builtins.map")
def map_(ctx: Context, function: Value, /, *sources: Value) -> Value:
    rows = zipped(ctx, [ctx.iterate(source) for source in sources])
    with ctx.heap.any_number_of_times(), ctx.in_mode(None):
        results = tuple(call_back(ctx, function, *row.parts()) for row in members(rows))
    return Stream(results if isinstance(rows, tuple) else Repeated(results[0], rows.length))


@model("builtins.iter")
def iter_(ctx: Context, source: Value, /) -> Value:
    if isinstance(source, (Stream, DatasetIterator, Batches)):
        return source
    return DatasetIterator(source) if isinstance(source, Dataset) else Stream(ctx.iterate(source))


@model("builtins.next")
def next_(ctx: Context, source: Value, /, *default: Value) -> Value:
    if isinstance(source, Dataset) and source.version:
        raise dataset_as_array(source, "a dataset is not an iterator", "use `next(iter(dataset))`")
    if isinstance(source, Batches):
        return replace_tensors(source.batch, lambda tensor: tensor)
    if isinstance(source, DatasetIterator):
        return ctx.heap.join([elements_of(ctx, source), *default])
    if not isinstance(source, Stream):
        raise Unsure
    items = source.items
    if isinstance(items, tuple) and items:
        source.change(ctx.heap, items[1:])
        return items[0]
    return ctx.heap.join([*members(ctx.iterate(source)), *default])


@model("builtins.sum")
def sum_(ctx: Context, source: Value, /, start: Value | None = None) -> Value:
    items = ctx.iterate(source)
    if isinstance(items, Repeated):
        ctx.heap.escape(members(items))
        return UNKNOWN
    return functools.reduce(functools.partial(operators.binary, ctx, "+"), items, start or Const(0))


@model("builtins.min", "builtins.max")
def extreme(ctx: Context, api: ApiName, *values: Value) -> Value:
    items = ctx.iterate(values[0]) if len(values) == 1 else values
    if isinstance(items, tuple):
        try:
            return (min if api == "builtins.min" else max)(items, key=operators.plain)
        except (Unsure, TypeError, ValueError):
            pass
    joined = ctx.heap.join(members(items))
    return Typed(joined.kind) if isinstance(joined, Typed) else ctx.heap.join([UNKNOWN, joined])


@model("builtins.any", "builtins.all")
def quantify(ctx: Context, api: ApiName, source: Value, /) -> Value:
    items = ctx.iterate(source)
    if isinstance(items, Repeated):
        return Typed(bool)
    decisive, verdicts = api == "builtins.any", set(map(operators.truth, items))
    return bool_value(decisive if decisive in verdicts else None if None in verdicts else not decisive)


@model("builtins.abs")
def abs_(ctx: Context, value: Value, /) -> Value:
    if isinstance(value, Const) and value.kind in (int, float):
        return Const(abs(value.value))
    if isinstance(value, Shaped) and value.dtype and not value.dtype.startswith("complex"):
        return operators.unary(ctx, "abs", value)
    return UNKNOWN


@model("builtins.round", *each("math", "ceil floor trunc"))
def to_integer(api: ApiName, value: Value, /) -> Value:
    if isinstance(value, Const) and value.kind in (int, float) and math.isfinite(value.value):
        return constant((round if api == "builtins.round" else getattr(math, api[5:]))(value.value))
    return Typed(int) if isinstance(value, Typed) else UNKNOWN


@model("builtins.divmod")
def divmod_(ctx: Context, left: Typed, right: Typed, /) -> Value:
    return Tuple((operators.binary(ctx, "//", left, right), operators.binary(ctx, "%", left, right)))


@model(*each("builtins", "staticmethod classmethod property"), "functools.cached_property")
def descriptor(api: ApiName, function: Value, /) -> Value:
    return {"builtins.staticmethod": StaticMethod, "builtins.classmethod": ClassMethod}.get(api, Property)(function)
