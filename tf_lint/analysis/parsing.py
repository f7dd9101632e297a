"""Parsed modules. The latest are kept, since the files of a project import the same few."""
from __future__ import annotations

import collections

from tf_lint.analysis.objects import Module
from tf_lint.analysis.summary import Summary
from tf_lint.source import limits
from tf_lint.source.loader import ModuleLoader
from tf_lint.source.text import Source
from tf_lint.source.tree import Tree

_KEPT_CHARACTERS = 700_000
_SMALL_MODULE = 20_000
"""A checked file with fewer characters is kept too, in case a later one imports it."""


class _Kept:
    def __init__(self) -> None:
        self._by_filename: collections.OrderedDict[str, tuple[Tree, Summary]] = collections.OrderedDict()
        self._characters = 0
        self.latest: tuple[Tree, Summary] | None = None
        """The checked file's, whatever its size. An editor asks several things of one text."""

    def get(self, source: Source) -> Module | None:
        if self.latest is not None and self.latest[0].source == source:
            return Module(*self.latest)
        kept = self._by_filename.get(source.filename)
        if kept is None or kept[0].source != source:
            return None
        self._by_filename.move_to_end(source.filename)
        return Module(*kept)

    def add(self, module: Module) -> Module:
        source = module.tree.source
        self._drop(source.filename)
        self._by_filename[source.filename] = module.tree, module.summary
        self._characters += len(source.text)
        while self._characters > _KEPT_CHARACTERS:
            self._drop(next(iter(self._by_filename)))
        return module

    def _drop(self, filename: str) -> None:
        if filename in self._by_filename:
            self._characters -= len(self._by_filename.pop(filename)[0].source.text)


_kept = _Kept()


def parse_checked(source: Source, loader: ModuleLoader | None) -> Module:
    return _parse(source, keep=loader is not None and len(source.text) < _SMALL_MODULE)


def _parse(source: Source, keep: bool) -> Module:
    module = _kept.get(source)
    if module is not None:
        return module
    if not keep:
        _kept.latest = None
    tree = Tree(source)
    module = Module(tree, Summary(tree.module))
    if keep:
        return _kept.add(module)
    _kept.latest = tree, module.summary
    return module


def parse_imported(source: Source) -> Module:
    """Unlike the checked file, nobody has held it to the limits."""
    if _kept.get(source) is None:
        limits.check_limits(source.text)
    return _parse(source, keep=True)
