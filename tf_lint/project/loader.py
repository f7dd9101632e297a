"""Reads the project's own modules from disk. Installed packages are not among them."""
from __future__ import annotations

import functools
import os
from pathlib import Path

from tf_lint.project import files
from tf_lint.project.modules import file_under, roots_for
from tf_lint.source import limits
from tf_lint.source.loader import ModuleLoader
from tf_lint.source.problems import SourceProblem
from tf_lint.source.text import Source, decode

_MARKS_OF_A_ROOT = (".git", "pyproject.toml", "setup.cfg", "setup.py")
_INSTALLED = ("site-packages", "dist-packages")


class ProjectLoader(ModuleLoader):
    def __init__(self) -> None:
        super().__init__()
        self._exists = functools.cache(os.path.isfile)
        self._read = functools.cache(_read)
        self._roots = functools.cache(self._roots_for)
        self._under = functools.cache(self._file_under)
        self._is_script = functools.lru_cache(16)(lambda text: "__main__" in text)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A worker that is spawned starts with an empty one."""
        return ProjectLoader, ()

    def find(self, name: str, importer: Source) -> Source | None:
        absolute, own_path = name.lstrip("."), os.path.abspath(importer.filename)
        roots, package = self._roots(
            os.path.dirname(own_path), len(name) - len(absolute), self._is_script(importer.text)
        )
        for root in roots:
            found = self._under(root, absolute)
            if found is not None:
                path, its_package = found
                return self._read(path) if path != own_path and its_package == package else None
        return None

    def _roots_for(self, folder: str, dots: int, is_script: bool) -> tuple[list[str], str | None]:
        start = Path(folder)
        roots = [start, *start.parents][dots - 1:dots] if dots else roots_for(
            start, self._exists, _top_of(start), is_script)
        return [str(root) for root in roots if os.path.isdir(root)], _installed_as(start)

    def _file_under(self, root: str, name: str) -> tuple[str, str | None] | None:
        path = file_under(Path(root), name, self._exists)
        return None if path is None else (str(path), _installed_as(path))


def _installed_as(path: Path) -> str | None:
    """The package that it belongs to, if that is installed."""
    return next((inner for outer, inner in zip(path.parts, path.parts[1:]) if outer in _INSTALLED), None)


def _top_of(folder: Path) -> Path:
    """The outermost folder from which the program may have been started."""
    marked = (
        place for place in (folder, *folder.parents) if any(os.path.exists(place / mark) for mark in _MARKS_OF_A_ROOT)
    )
    return next(marked, Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)


def _read(path: str) -> Source | None:
    try:
        data = files.read(Path(path))
        limits.check_size(len(data))
        return Source(decode(data)[0], path)
    except SourceProblem:
        return None
