"""What the analysis hands to the rules. Loads without LibCST."""
from __future__ import annotations

import enum
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tf_lint.api.table import Table
from tf_lint.models.violations import Note, Violation
from tf_lint.values.base import Value

if TYPE_CHECKING:
    import libcst as cst

    from tf_lint.analysis.summary import Summary
    from tf_lint.source.tree import Tree


@dataclass(eq=False, slots=True)
class Visit:
    """One evaluation of a place in the code."""

    node: cst.CSTNode
    call: cst.Call | None = None
    """The call that the node is, or whose function it is."""
    api: str | None = None
    """The library function that receives this call's arguments as they are written."""
    operands: Sequence[Value] = ()
    """The value of each of the call's arguments, or of an operator's two sides."""
    as_written: bool = False
    """Whether the next library function to be called gets the arguments as they are written."""


OperandPath = tuple[tuple[int, int], ...]
"""For each level of nesting, an index and the number of items there."""


@dataclass(eq=False)
class Fault:
    violation: Violation
    visit: Visit
    callers: Sequence[Note]
    """The calls that lead here, innermost first."""
    names: Mapping[str, Value]
    """The variables in scope, from which a fix learns how to spell what it needs."""
    operand: OperandPath | None = None
    """Where the value that the violation's remedy is about stands among the operands, if in just one place."""
    elsewhere: Sequence[tuple[Tree, cst.CSTNode]] = ()
    """Where it raises in another module, and then the calls there that lead to it."""


class Role(enum.Enum):
    TARGET = enum.auto()
    PARAMETER = enum.auto()
    USE = enum.auto()


class Observation(NamedTuple):
    node: cst.CSTNode
    role: Role
    value: Value
    description: str
    """The value as it was then. Empty if it has nothing to do with tensors."""


class Loss(NamedTuple):
    """A place that got a tensor of known shape, and gave something of unknown shape."""

    node: cst.CSTNode
    reason: str


@dataclass
class Facts:
    tree: Tree
    summary: Summary
    table: Table
    """That of the Keras which the file uses."""
    exported: frozenset[str] = frozenset()
    """Imported names that other modules are known to use."""
    other_trees: list[Tree] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    visits: dict[cst.CSTNode, list[Visit]] = field(default_factory=dict)
    """For each node with a fault or a remedy, all the evaluations that a fix there must suit."""
    library_calls: dict[cst.CSTNode, str] = field(default_factory=dict)
    """When observing, each call of a library's function or class, with its name in the tables."""
    losses: list[Loss] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
