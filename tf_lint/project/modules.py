"""Finds the file that an import names, among the project's own."""
from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

Exists = Callable[[Path], bool]


def find_module(name: str, importer: Path, exists: Exists) -> Path | None:
    """`name` starts with dots if it is relative."""
    absolute = name.lstrip(".")
    dots = len(name) - len(absolute)
    roots = importer.parents[dots - 1:dots] if dots else roots_for(importer.parent, exists)
    found = (file_under(root, absolute, exists) for root in roots)
    return next((path for path in found if path is not None and (path != importer or dots)), None)


def file_under(root: Path, name: str, exists: Exists) -> Path | None:
    stem = root / name.replace(".", "/")
    return next(filter(exists, [stem / "__init__.py", *([stem.with_name(stem.name + ".py")] if name else [])]), None)


def roots_for(start: Path, exists: Exists, top: Path | None = None, is_script: bool = True) -> Iterator[Path]:
    """Where a program with a file in `start` may have been started, nearest first.

    No folder above `top` is among them, unless a package begins there. Only a script is started within a package.
    """
    for folder in (start, *start.parents):
        if not exists(folder / "__init__.py"):
            yield from (folder, folder / "src")
            if top is not None and top.is_relative_to(folder):
                break
    if is_script and exists(start / "__init__.py"):
        yield start
