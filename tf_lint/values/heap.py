"""The program's one mutable state, with a trail that lets branches be undone and joined."""
from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from tf_lint.values.base import MISSING, UNKNOWN, Holder, Opaque, Value, clock

Cell = tuple[Holder, Hashable]
Write = tuple[Holder, Hashable, Any]

_STEPS_FOR_A_JOIN = 3_000


@dataclass(slots=True)
class Mark:
    position: int
    time: int


class Path(NamedTuple):
    """The state at the end of one way through the program, as its changes since a mark."""

    changes: dict[Cell, Any]
    since: int
    until: int
    """Holders born after the mark exist on this path only if born between these times."""


class Joiner:
    """Joins values. Those that vanish into an Unknown are `lost`: the program can now change them unseen."""

    def __init__(self) -> None:
        self.lost: list[Value] = []
        self.steps = _STEPS_FOR_A_JOIN

    def join(self, first: Value, second: Value) -> Value:
        if first is second:
            return first
        self.steps -= 1
        joined = first.join(second, self) if self.steps > 0 else None
        if joined is not None:
            return joined
        self.lost += first, second
        if isinstance(first, Opaque) and not first.used_as_dataset:
            return first
        return first if isinstance(first, Opaque) and getattr(second, "used_as_dataset", False) else UNKNOWN

    def lose(self, value: Value) -> Value:
        self.lost.append(value)
        return value if isinstance(value, Opaque) else UNKNOWN


class Heap:
    def __init__(self) -> None:
        self.trail: list[Write] = []
        self._histories: list[list[Write]] = []

    def write(self, holder: Holder, key: Hashable, value: Any) -> None:
        old = holder.slots.get(key, MISSING)
        self.trail.append((holder, key, old))
        if value is MISSING:
            holder.slots.pop(key, None)
        else:
            holder.slots[key] = value
        if self._histories:
            self._histories[-1] += (holder, key, old), (holder, key, value)

    def store(self, holder: Holder, key: Hashable, value: Any) -> None:
        """A write that the program makes through a reference, which may stand for several objects."""
        if holder.weak:
            self._join_cells({(holder, key): [holder.slots.get(key, MISSING), value]})
        else:
            self.write(holder, key, value)

    def mark(self) -> Mark:
        return Mark(len(self.trail), next(clock))

    def path(self, mark: Mark) -> Path:
        changes = {(holder, key): holder.slots.get(key, MISSING)
                   for holder, key, _ in self.trail[mark.position:] if not holder.finished}
        return Path(changes, mark.time, next(clock))

    def undo(self, mark: Mark) -> None:
        for holder, key, old in reversed(self.trail[mark.position:]):
            if old is MISSING:
                holder.slots.pop(key, None)
            else:
                holder.slots[key] = old
        del self.trail[mark.position:]

    def merge(self, mark: Mark, paths: Sequence[Path]) -> None:
        """Go back to `mark`, then take on a state that covers all the paths."""
        self.undo(mark)
        cells: dict[Cell, list[Any]] = {}
        for path in paths:
            for cell in path.changes:
                if cell not in cells and not cell[0].finished:
                    holder, key = cell
                    before = holder.slots.get(key, MISSING)
                    cells[cell] = [
                        other.changes.get(cell, before)
                        for other in paths
                        if holder.born < mark.time or other.since <= holder.born <= other.until or cell in other.changes
                    ]
        self._join_cells(cells)

    def writes_since(self, mark: Mark) -> list[Write]:
        """The writes to holders that are older than the mark, each with the value that it replaced."""
        return [write for write in self.trail[mark.position:] if write[0].born < mark.time]

    @contextmanager
    def recording(self) -> Iterator[list[Write]]:
        """Collects every value that a cell has before or after a write, also on paths that are undone."""
        history: list[Write] = []
        self._histories.append(history)
        try:
            yield history
        finally:
            self._histories.pop()
            if self._histories:
                self._histories[-1] += history

    @contextmanager
    def for_good(self) -> Iterator[list[Holder]]:
        """Writes that nothing can undo. Gives the holders that they went to."""
        trail, histories, written = self.trail, self._histories, list[Holder]()
        self.trail, self._histories = [], []
        try:
            yield written
        finally:
            written += {holder: None for holder, _, _ in self.trail}
            self.trail, self._histories = trail, histories

    def blend(self, history: Iterable[Write]) -> None:
        """Make the state cover every moment of the history, for code that could be stopped at any point."""
        cells: dict[Cell, list[Any]] = {}
        for holder, key, value in history:
            if not holder.finished:
                values = cells.setdefault((holder, key), [])
                if not values or values[-1] is not value:
                    values.append(value)
        self._join_cells(cells)

    @contextmanager
    def any_number_of_times(self, own: Iterable[Value] = ()) -> Iterator[None]:
        """For code that we run once, but that really runs when and as often as we cannot tell.

        What it changes becomes unknown, except for `own`: the values that are made anew for each run.
        """
        mark = self.mark()
        spared: set[object] = set()
        pending = list(own)
        while pending:
            value = pending.pop()
            if value not in spared:
                spared.add(value)
                pending += value.parts()
        try:
            yield
        finally:
            self.widen((holder, key) for holder, key, _ in self.writes_since(mark) if holder not in spared)

    def widen(self, cells: Iterable[Cell]) -> None:
        """Give up on these cells."""
        lost: list[Value] = []
        for holder, key in dict.fromkeys(cells):
            content = holder.slots.get(key, MISSING)
            if isinstance(content, Value):
                lost.append(content)
                if content is not UNKNOWN and not isinstance(content, Opaque):
                    self.write(holder, key, UNKNOWN)
            elif isinstance(holder, Value):
                lost.append(holder)
            elif content is MISSING:
                self.write(holder, key, UNKNOWN)
        self.escape(lost)

    def join(self, values: Iterable[Value]) -> Value:
        """A value that covers all of these, or Unknown if there is none."""
        joiner = Joiner()
        remaining = iter(values)
        result = next(remaining, UNKNOWN)
        for value in remaining:
            result = joiner.join(result, value)
        if joiner.lost:
            self.escape(joiner.lost)
        return result

    def escape(self, values: Iterable[Value], spare: Value | None = None) -> None:
        """Unknown code holds these values, so forget all that it can reach and change."""
        pending = []
        for value in values:
            if not value.inert:
                pending.append(value)
        seen = {spare}
        while pending:
            value = pending.pop()
            if value not in seen:
                seen.add(value)
                pending += value.forget(self)

    def _join_cells(self, cells: dict[Cell, list[Any]]) -> None:
        if not cells:
            return
        # Joining two lists reads their items, so the cells of containers are settled before variables.
        order = sorted(cells, key=lambda cell: (len(cells[cell]) > 1, not isinstance(cell[0], Value)))
        joiner = Joiner()
        for holder, key in order:
            result, *others = cells[holder, key]
            joiner.steps = _STEPS_FOR_A_JOIN
            for other in others:
                if other is not result:
                    result = holder.join_slot(key, result, other, joiner)
            if result is not holder.slots.get(key, MISSING):
                self.write(holder, key, result)
        self.escape(joiner.lost)
