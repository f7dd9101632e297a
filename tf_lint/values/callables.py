"""Library objects, and callables that wrap others. The user's own functions and classes are in `analysis/`."""
from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tf_lint.values.base import Kind, Value, clock
from tf_lint.values.heap import Joiner


@dataclass(slots=True)
class Arguments:
    positional: Sequence[Value] = ()
    keywords: Mapping[str, Value] = field(default_factory=dict)
    unresolved: tuple[Value, ...] = ()
    """What a `*` or `**` argument holds, and all that follows it, where its length is not known."""

    def all(self) -> list[Value]:
        return [*self.positional, *self.keywords.values(), *self.unresolved]

    def after(self, *first: Value) -> Arguments:
        return Arguments((*first, *self.positional), self.keywords, self.unresolved)


class Symbol(Value):
    """A library's module, class or function: `tf.split` by its name in the tables, `np.zeros`, `builtins.len`."""

    inert = True

    def __init__(self, name: str, surveyed: bool = True) -> None:
        self.name = name
        self.surveyed = surveyed
        """False within a Keras that no table describes, for which `tf.keras` only stands in."""

    def describe(self) -> str:
        return self.name.removeprefix("builtins.")

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        return self if isinstance(other, Symbol) and other.name == self.name else None


class Gone(Kind):
    """A module or a function that the target release lacks, and that each use has to replace in its own way."""

    def __init__(self, path: str, is_module: bool = True) -> None:
        self.path = path
        self.is_module = is_module

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        return self if isinstance(other, Gone) and other.path == self.path else None


class Wrapper(Value):
    """A callable that passes its calls on to `function`."""

    def __init__(self, function: Value) -> None:
        self.function = function

    def describe(self) -> str:
        return self.function.describe()

    def forget(self, heap: object) -> Iterable[Value]:
        return (self.function,)


class Method(Wrapper):
    def __init__(self, function: Value, receiver: Value) -> None:
        self.function = function
        self.receiver = receiver

    def forget(self, heap: object) -> Iterable[Value]:
        return self.function, self.receiver


class Partial(Wrapper):
    def __init__(self, function: Value, arguments: Arguments) -> None:
        self.function = function
        self.arguments = arguments

    def forget(self, heap: object) -> Iterable[Value]:
        return self.function, *self.arguments.all()


class StaticMethod(Wrapper):
    pass


class ClassMethod(Wrapper):
    pass


class Property(Wrapper):
    pass


class Unconverted(Wrapper):
    """A function that AutoGraph must leave alone."""


class Traced(Wrapper):
    """A `tf.function`."""

    def __init__(self, function: Value, input_signature: Value | None, autograph: bool | None) -> None:
        self.function = function
        self.input_signature = input_signature
        self.autograph = autograph
        self.born = next(clock)
