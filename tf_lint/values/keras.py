"""Things of Keras of which little more than their kind is known. Elsewhere they count as Unknown."""
from __future__ import annotations

from collections.abc import Iterable

from tf_lint.values.base import Kind, Value
from tf_lint.values.containers import Dict, Seq
from tf_lint.values.heap import Joiner
from tf_lint.values.tensors import Tensor


class KerasObject(Kind):
    """An instance of a class that has no model."""

    def __init__(self, cls: str) -> None:
        self.cls = cls

    def describe(self) -> str:
        return f"a {self.cls.rpartition('.')[2]}"

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        return self if isinstance(other, KerasObject) and other.cls == self.cls else None


class LayerFinder(Kind):
    """A model's `get_layer`."""


class KerasValue(Kind):
    """A symbolic tensor of Keras 3, or a structure of them."""

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        return self if is_symbolic(other) else None


class KerasShape(Kind):
    """A shape as Keras 3 gives it, a structure of them, or one of its sizes."""


class TrainingFlag(Kind):
    """What Keras passes as `training`: a bool or None."""


class _Logged(Kind):
    def __init__(self, metrics: frozenset[str]) -> None:
        self.metrics = metrics
        """The names that `compile` got, if it got nothing else."""

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        return self if isinstance(other, type(self)) and other.metrics == self.metrics else None


class History(_Logged):
    pass


class Logs(_Logged):
    pass


def is_symbolic(value: Value) -> bool:
    return isinstance(value, KerasValue) or isinstance(value, Tensor) and value.symbolic


def symbolic_in(values: Iterable[Value], depth: int = 3) -> Value | None:
    for value in values:
        found = value if is_symbolic(value) else symbolic_in(value.parts(), depth - 1) if depth and isinstance(
            value, (Seq, Dict)) else None
        if found is not None:
            return found
    return None
