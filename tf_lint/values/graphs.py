"""Graphs that run later. A tensor built from a placeholder or `keras.Input` remembers how."""
from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tf_lint.values.base import Value
from tf_lint.values.tensors import Tensor

Substitution = Callable[[Tensor], Tensor]


class Needs(enum.Enum):
    """What a graph must compute of an operation's inputs."""

    VALUES = enum.auto()
    LINEAR = enum.auto()
    """Their values, though not for its gradient."""
    FACTORS = enum.auto()
    """Their values, though the gradient for one needs only the others."""
    FIRST = enum.auto()
    """The values of the first argument that has a tensor, and perhaps the others."""
    PERHAPS = enum.auto()
    """Only their shapes, or only some of them."""
    NO_GRAPH = enum.auto()
    """The call is no operation of a graph."""


class Variables(NamedTuple):
    """Variables that were made together."""

    born: int
    """0 if they may be older than they seem, because they are reused."""
    origin: object
    local: bool = False


@dataclass(eq=False)
class Step:
    """One operation of a graph, or with no `redo` one of its sources."""

    place: object
    inputs: Sequence[Tensor] = ()
    redo: Callable[[Substitution], Value] | None = None
    needs: Needs = Needs.VALUES
    needed: Sequence[Tensor] = ()
    """The inputs whose values it certainly reads."""
    must_be_fed: bool = False
    variables: Variables | None = None


class Operation(Value):
    """A node of a graph that has no result."""

    def __init__(self, needs: Sequence[Value] = (), loss: Value | None = None, variables: Variables | None = None,
                 initializes: Variables | None = None) -> None:
        self.needs = needs
        self.loss = loss
        """What it takes the gradient of."""
        self.variables = variables
        self.initializes = initializes
        """It covers the variables of this kind that were born earlier."""

    def describe(self) -> str:
        return "an operation"
