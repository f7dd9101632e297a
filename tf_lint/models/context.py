"""What a model may ask of the evaluator that runs it."""
from __future__ import annotations

import enum
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from tf_lint.api.table import Table
from tf_lint.models.violations import Violation
from tf_lint.values.base import Value
from tf_lint.values.callables import Arguments
from tf_lint.values.containers import Container, Items, Use
from tf_lint.values.heap import Heap


class Mode(Value, enum.Enum):
    EAGER = enum.auto()
    GRAPH = enum.auto()
    EITHER = enum.auto()


@dataclass(frozen=True)
class Switches:
    """Global settings that change TensorFlow's rules. One that a file names may be on anywhere in it."""

    numpy_behavior: bool
    eager_functions: bool
    version_1_shapes: bool
    float_policy: bool

    @classmethod
    def named_by(cls, words: Collection[str], table: Table) -> Switches:
        def named(*names: str) -> bool:
            return any(name in words for name in names)

        return cls(
            named("experimental_enable_numpy_behavior", "enable_numpy_behavior"),
            named("run_functions_eagerly", "experimental_run_functions_eagerly", "enable_debug_mode"),
            named("disable_v2_behavior", "disable_v2_tensorshape") or table.release.major == 1,
            named("set_floatx", "set_global_policy", "set_dtype_policy", "mixed_precision"),
        )

    @property
    def traced_mode(self) -> Mode:
        return Mode.EITHER if self.eager_functions else Mode.GRAPH


class Context(Protocol):
    heap: Heap
    table: Table
    switches: Switches

    @property
    def mode(self) -> Mode:
        ...

    def set_mode(self, mode: Mode) -> None:
        """Change the mode for the rest of the program."""

    def in_mode(self, mode: Mode | None, autograph: bool = False) -> AbstractContextManager[None]:
        """Run callbacks in another mode, or with None in this one, and with or without AutoGraph."""

    def call(self, function: Value, arguments: Arguments) -> Value:
        """Raises BindError if the arguments certainly do not fit."""

    def rehearse(self, work: Callable[[], object]) -> bool:
        """Whether `work` would run without a fault. It leaves no trace."""

    def either(self, arms: Sequence[Callable[[], Value]]) -> Value:
        """Run arms of which the call's first argument picks one."""

    def report(self, violation: Violation) -> None:
        """For a violation after which the result still has a meaning. Otherwise raise it."""

    def misuse(self, container: Container, use: Use, text: str) -> None:
        """Say that Python raises here because of how the container is used."""

    def iterate(self, value: Value) -> Items:
        ...

    def attribute(self, value: Value, name: str) -> Value:
        ...

    def has_attribute(self, value: Value, name: str) -> bool | None:
        ...

    def set_attribute(self, value: Value, name: str, content: Value) -> None:
        ...

    def sets_attribute(self, name: str) -> bool:
        """Whether the file gives any object an attribute of this name."""

    def is_instance(self, value: Value, cls: Value) -> bool | None:
        """For the user's own classes and instances."""

    def super_object(self, *explicit: Value) -> Value:
        ...

    def forget_variables(self) -> None:
        """The program has reached its variables by other means than their names."""


class Scoped(Value):
    """A library's context manager. Its block runs in `mode`, if that is set."""

    def __init__(self, entered: Value, mode: Mode | None = None) -> None:
        self.entered = entered
        self.mode = mode
