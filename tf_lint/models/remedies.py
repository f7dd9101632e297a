"""The repairs that a model can propose, in terms of values and their origins. `fixes/remedies.py` writes them."""
from __future__ import annotations

from dataclasses import dataclass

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


@dataclass
class Respell(Remedy):
    """Replace a word in a string, or in the name of a function or class."""

    origin: object
    old: str
    new: str
