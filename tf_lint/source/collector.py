"""Keeps the garbage collector away from syntax trees, which are large, have no cycles, and are slow to walk."""
from __future__ import annotations

import contextlib
import gc
import sys
from collections.abc import Iterator

_NEVER = 2 ** 30

_freezes = True
_blocks_in_use = 0
"""After the latest full collection."""


@contextlib.contextmanager
def spared() -> Iterator[None]:
    """Collect the cycles that the block leaves behind, without a walk over all that was made before it."""
    if _freezes:
        gc.freeze()
    try:
        yield
    finally:
        gc.collect(0)
        gc.unfreeze()


def share_with_busy_host() -> None:
    """flake8 leaves cycles for each file. They are cheap to collect while young, and freezing would make them old."""
    global _freezes
    _freezes = False
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)


def catch_up() -> None:
    """For a host with cycles of its own, since Python no longer gets to a full collection by itself."""
    global _blocks_in_use
    if sys.getallocatedblocks() > 2 * _blocks_in_use:
        if _blocks_in_use:
            gc.collect()
        _blocks_in_use = sys.getallocatedblocks()
