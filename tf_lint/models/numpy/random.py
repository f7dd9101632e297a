"""`np.random`, as functions and as methods of its generators."""
from __future__ import annotations

from tf_lint.models.context import Context
from tf_lint.models.conversion import as_array, as_dim
from tf_lint.models.numpy.creation import ArrayDType, counting, drawn_labels, read_shape
from tf_lint.models.parameters import Size
from tf_lint.models.registry import ApiName, attribute, each, model
from tf_lint.values.base import UNKNOWN, Typed, Value
from tf_lint.values.callables import Symbol
from tf_lint.values.shapes import run_time_shape, size_of
from tf_lint.values.tensors import Array, same_values


class Generator(Value):
    """What `default_rng` and `RandomState` give."""


@model("np.random.default_rng", "np.random.RandomState")
def generator(seed: Value | None = None) -> Value:
    return Generator()


@attribute(Generator, "*")
def draw(ctx: Context, source: Generator, name: str) -> Value:
    return ctx.attribute(Symbol("np.random"), "randint" if name == "integers" else name)


@model(*each("np.random", "rand randn"))
def by_dims(*dims: Size) -> Value:
    return Array("float64", run_time_shape(dims)) if dims else Typed(float)


@model(*each("np.random", "random random_sample ranf sample standard_normal"))
def standard(size: Value | None = None, dtype: ArrayDType = "float64") -> Value:
    return Typed(float) if size is None else Array(dtype, read_shape(size))


@model(*each("np.random", "normal uniform binomial"), ignores="loc scale low high n p")
def distribution(api: ApiName, first: Value | None = None, second: Value | None = None, /,
                 size: Value | None = None) -> Value:
    return UNKNOWN if size is None else Array("int64" if api.endswith("binomial") else "float64", read_shape(size))


@model("np.random.randint")
def integers(low: Value, high: Value | None = None, size: Value | None = None, dtype: ArrayDType = "int64") -> Value:
    if size is None:
        return Typed(int) if isinstance(low, Typed) and (high is None or isinstance(high, Typed)) else UNKNOWN
    result = Array(dtype, read_shape(size))
    result.labels = drawn_labels(*((0, as_dim(low)) if high is None else (as_dim(low), as_dim(high))), result.shape)
    return result


def _population(source: Value) -> Array:
    array = as_array(source)
    if array.shape == ():
        array = Array("int64", (size_of(as_dim(source)),))
        array.labels = counting((source,))
    return array


@model("np.random.choice", ignores="replace p")
def choice(a: Value, size: Value | None = None, replace: Value | None = None) -> Value:
    population = _population(a)
    return Array(population.dtype, read_shape(size)) if size is not None and population.rank == 1 else UNKNOWN


@model("np.random.permutation")
def permutation(x: Value) -> Array:
    population = _population(x)
    return same_values(Array(population.dtype, population.shape), population)
