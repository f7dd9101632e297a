"""Parsed modules. The latest are kept, since the files of a project import the same few."""
from __future__ import annotations

import collections
from typing import NamedTuple

from tf_lint.analysis.summary import Summary
from tf_lint.source import limits
from tf_lint.source.loader import ModuleLoader
from tf_lint.source.reparsing import reparse
from tf_lint.source.text import Source
from tf_lint.source.tree import Tree

_KEPT_CHARACTERS = 700_000
_SMALL_MODULE = 20_000
"""A checked file with fewer characters is kept too, if some module imports it."""


class Syntax(NamedTuple):
    """It has no cycles, so it goes as soon as it is dropped."""

    tree: Tree
    summary: Summary


class _Kept:
    def __init__(self) -> None:
        self._by_filename: collections.OrderedDict[str, Syntax] = collections.OrderedDict()
        self._characters = 0
        self.latest: Syntax | None = None
        """The checked file's, whatever its size. An editor asks several things of one text."""

    def get(self, source: Source) -> Syntax | None:
        if self.latest is not None and self.latest.tree.source == source:
            return self.latest
        kept = self._by_filename.get(source.filename)
        if kept is None or kept.tree.source != source:
            return None
        self._by_filename.move_to_end(source.filename)
        return kept

    def add(self, syntax: Syntax) -> Syntax:
        source = syntax.tree.source
        self._drop(source.filename)
        self._by_filename[source.filename] = syntax
        self._characters += len(source.text)
        while self._characters > _KEPT_CHARACTERS:
            self._drop(next(iter(self._by_filename)))
        return syntax

    def _drop(self, filename: str) -> None:
        if filename in self._by_filename:
            self._characters -= len(self._by_filename.pop(filename).tree.source.text)


_kept = _Kept()


def _parse(source: Source, earlier: Syntax | None = None) -> Syntax:
    tree = earlier and reparse(earlier.tree, source) or Tree(source)
    return Syntax(tree, Summary(tree.module))


def parse_checked(source: Source, loader: ModuleLoader | None) -> Syntax:
    kept = _kept.get(source)
    if kept is not None:
        return kept
    if loader is not None and len(source.text) < _SMALL_MODULE and loader.may_be_imported(source):
        return _kept.add(_parse(source))
    if _kept.latest is not None and _kept.latest.tree.source.filename != source.filename:
        forget_checked()  # Its memory serves the next.
    _kept.latest = _parse(source, _kept.latest)
    return _kept.latest


def forget_checked() -> None:
    _kept.latest = None


def parse_imported(source: Source) -> Syntax:
    """Unlike the checked file, nobody has held it to the limits."""
    kept = _kept.get(source)
    if kept is None:
        limits.check_limits(source.text)
    return _kept.add(kept or _parse(source))
