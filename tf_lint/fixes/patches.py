"""A fix as a rule writes it. Loads without LibCST."""
from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Patch(NamedTuple):
    """Replace the characters from `start` up to `end`."""

    start: int
    end: int
    content: str


class Repair(NamedTuple):
    message: str
    patches: Sequence[Patch]
    safe: bool
    caveat: str = ""
    review: bool = False
    """Whether the caveat is one for a person to decide on."""


class Withheld(Exception):
    """The code is written in a way that the fix cannot handle. The finding stands without one."""
