"""The repairs that a model can propose, in terms of values and their origins. `fixes/remedies.py` writes them."""
from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tf_lint.api.rewrite import Rewrite
from tf_lint.api.signature import Signature
from tf_lint.values.base import Value


class Remedy:
    """One that edits another place than that of the fault has it as `origin`."""


@dataclass
class Cast(Remedy):
    operand: Value
    dtype: str


@dataclass
class AddBatchAxis(Remedy):
    operand: Value


@dataclass
class FloorDivision(Remedy):
    origin: object
    exact: bool


@dataclass
class SetArgument(Remedy):
    origin: object
    parameter: str
    text: str
    safe: bool = False


@dataclass
class RunTimeSize(Remedy):
    """Take `x.shape[i]` from `tf.shape(x)`."""

    origin: object


@dataclass
class Unstack(Remedy):
    value: Value
    count: int | None


class AssignInstead(Remedy):
    pass


@dataclass
class Respell(Remedy):
    """Replace a word in a string, or in the name of a function or class."""

    origin: object
    old: str
    new: str
    safe: bool = False


@dataclass
class NewEnding(Respell):
    """Replace the end of a string."""

    call: Rewriting | None = None
    """What must change with it at the call that gets the string."""


@dataclass
class GiveDefault(Remedy):
    """Make None the default of a parameter of the function."""

    origin: object
    parameter: str


class AsWritten(Remedy):
    """One that holds only where the library gets a call's arguments as they are written."""


@dataclass
class Rewriting(AsWritten):
    """The first of the rewrites that the code allows, at a call or a member."""

    rewrites: Sequence[Rewrite]
    old: Signature | None
    new: Signature | None
    """Where a rewrite names no other function."""


@dataclass
class Renaming(Rewriting):
    """The same at a library's name, which may stand in an import."""

    path: str
    argument_scopes: bool = False


@dataclass
class WrapInLambda(Rewriting):
    """Where no rewrite applies, the call moves into a `Lambda` layer."""

    gives_shape: bool


@dataclass
class MoveToInput(AsWritten):
    """What a layer says of its input becomes a `keras.Input` before it."""

    signature: Signature


class SwitchOnTfKeras(Remedy):
    pass


class SwitchOffEagerExecution(Remedy):
    pass
