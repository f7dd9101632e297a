"""Reads the project's own modules from disk. Installed packages are not among them."""
from __future__ import annotations

import functools
import os
from pathlib import Path
from typing import Protocol

from tf_lint.project import files
from tf_lint.project.modules import file_under, roots_for
from tf_lint.source import limits
from tf_lint.source.digest import Digest
from tf_lint.source.loader import ModuleLoader
from tf_lint.source.problems import SourceProblem
from tf_lint.source.text import Source, decode

_MARKS_OF_A_ROOT = (".git", "pyproject.toml", "setup.cfg", "setup.py")
_INSTALLED = ("site-packages", "dist-packages")


class Digests(Protocol):
    """Something that keeps them for longer than a loader lives."""

    def digest(self, module: Source) -> Digest:
        ...


class ProjectLoader(ModuleLoader):
    def __init__(self, digests: Digests | None = None) -> None:
        super().__init__()
        self._kept = digests
        self._exists = functools.cache(self.exists)
        self.module_at = functools.cache(self.read)
        self._path_of = functools.cache(self._find_path)
        self._roots = functools.cache(self._roots_for)
        self._under = functools.cache(self._file_under)
        self._split = functools.lru_cache(64)(_with_its_folder)

    def __reduce__(self) -> tuple[type, tuple[Digests | None]]:
        """A worker that is spawned starts with an empty one."""
        return ProjectLoader, (self._kept,)

    def make_digest(self, module: Source) -> Digest:
        return self._kept.digest(module) if self._kept else super().make_digest(module)

    def exists(self, path: str) -> bool:
        return os.path.isfile(path)

    def read(self, path: str) -> Source | None:
        try:
            data = files.read(Path(path))
            limits.check_size(len(data))
            return Source(decode(data)[0], path)
        except SourceProblem:
            return None

    def find(self, name: str, importer: Source) -> Source | None:
        own_path, folder = self._split(importer.filename)
        path = self._path_of(name, folder, importer.may_be_script)
        return None if path is None or path == own_path else self.module_at(path)

    def _find_path(self, name: str, folder: str, is_script: bool) -> str | None:
        absolute = name.lstrip(".")
        roots, package = self._roots(folder, len(name) - len(absolute), is_script)
        for root in roots:
            found = self._under(root, absolute)
            if found is not None:
                path, its_package = found
                return path if its_package == package else None
        return None

    def _roots_for(self, folder: str, dots: int, is_script: bool) -> tuple[list[str], str | None]:
        roots = roots_for(Path(folder), dots, self._exists, _top_of(Path(folder)), is_script)
        return [str(root) for root in roots if os.path.isdir(root)], _installed_as(folder)

    def _file_under(self, root: str, name: str) -> tuple[str, str | None] | None:
        path = file_under(root, name, self._exists)
        return None if path is None else (path, _installed_as(path))


def _with_its_folder(filename: str) -> tuple[str, str]:
    path = os.path.abspath(filename)
    return path, os.path.dirname(path)


def _installed_as(path: str) -> str | None:
    """The package that it belongs to, if that is installed."""
    parts = path.split(os.sep)
    return next((inner for outer, inner in zip(parts, parts[1:]) if outer in _INSTALLED), None)


def _top_of(folder: Path) -> Path:
    """The outermost folder from which the program may have been started."""
    marked = (
        place for place in (folder, *folder.parents) if any(os.path.exists(place / mark) for mark in _MARKS_OF_A_ROOT)
    )
    return next(marked, Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)
