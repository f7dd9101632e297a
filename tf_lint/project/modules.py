"""Finds the file that an import names, among the project's own."""
from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path


def find_module(name: str, importer: Path, exists: Callable[[Path], bool]) -> Path | None:
    """`name` starts with dots if it is relative."""
    absolute = name.lstrip(".")
    dots = len(name) - len(absolute)
    for root in importer.parents[dots - 1:dots] if dots else _roots(importer, exists):
        stem = root.joinpath(*absolute.split("."))
        candidates = [stem / "__init__.py", *([stem.with_name(stem.name + ".py")] if absolute else [])]
        found = next(filter(exists, candidates), None)
        if found is not None and (found != importer or dots):
            return found
    return None


def _roots(importer: Path, exists: Callable[[Path], bool]) -> Iterator[Path]:
    """Where the program may have been started, nearest first. A package's own folder is the least likely."""
    packages = []
    for folder in importer.parents:
        if exists(folder / "__init__.py"):
            packages.append(folder)
        else:
            yield from (folder, folder / "src")
    yield from packages
