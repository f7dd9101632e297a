"""The annotations that a model's parameters can have, and how each reads an argument.

| Annotation | Gives | If the argument is not known |
|---|---|---|
| `Value` | the argument itself | |
| `Tensor`, `Array` | the argument, converted | one that tells nothing |
| `Size`, `Sizes`, `Ints` | a dimension, a shape, one int or several | None |
| `DTypeArg`, `Text` | a dtype's name, a string | None |
| `int`, `bool`, `str`, `Axes`, `list[...]`, any other kind of value | that | the model is Unsure |
"""
from __future__ import annotations

import functools
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any

from tf_lint.models.conversion import as_array, as_dim, as_dims, as_dtype, as_sizes, as_tensor
from tf_lint.values.base import Const, Unsure, Value, known_str
from tf_lint.values.containers import Seq, spell_out
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.shapes import Dim, Shape
from tf_lint.values.tensors import Array, Shaped, Tensor


def read_int(value: Value) -> int:
    number = as_dim(value)
    if not isinstance(number, int):
        raise Unsure
    return number


def read_axes(value: Value) -> tuple[int, ...]:
    """One int or several."""
    dims = as_dims(value, scalar=True)
    axes = tuple(dim for dim in dims or () if isinstance(dim, int))
    if dims is None or len(axes) != len(dims):
        raise Unsure
    return axes


def _read_constant(kinds: tuple[type, ...], value: Value) -> Any:
    if not (isinstance(value, Const) and isinstance(value.value, kinds)):
        raise Unsure
    return value.value


def _read_list(read: Callable[[Value], Any], value: Value) -> list[Any]:
    if not isinstance(value, Seq):
        raise Unsure
    return [read(item) for item in spell_out(value.items)]


def _read_kind(kind: type, value: Value) -> Value:
    if not isinstance(value, kind):
        raise Unsure
    return value


def _read_shaped(value: Value) -> Shaped:
    return value if isinstance(value, Shaped) else as_array(value)


Size = Annotated[Dim, as_dim]
Sizes = Annotated[Shape, as_sizes]
Ints = Annotated[Shape, functools.partial(as_dims, scalar=True)]
Text = Annotated[str | None, known_str]
Axes = Annotated[tuple[int, ...], read_axes]
DTypeArg = Annotated[DTypeName, as_dtype]

INFER = ""
"""The default of a `DTypeArg` that follows from the other arguments."""

_READERS: dict[object, Callable[[Value], Any]] = {
    Value: lambda value: value,
    Tensor: as_tensor,
    Array: as_array,
    Shaped: _read_shaped,
    int: read_int,
    bool: lambda value: bool(_read_constant((bool, int), value)),
    str: functools.partial(_read_constant, (str,)),
}


def reader_for(annotation: Any) -> Callable[[Value], Any]:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        reader: Callable[[Value], Any] = arguments[1]
        return reader
    if origin in (typing.Union, types.UnionType):  # `X | None`, where None is the default.
        return reader_for(arguments[0])
    if origin is list:
        return functools.partial(_read_list, reader_for(arguments[0]))
    return _READERS.get(annotation) or functools.partial(_read_kind, annotation)


def chosen(dtype: DTypeName, inferred: DTypeName) -> DTypeName:
    return inferred if dtype == INFER else dtype
