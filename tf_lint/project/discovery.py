"""Finds the Python files and notebooks under the paths that were named."""
from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tf_lint.project.resolver import Resolver
from tf_lint.source.text import is_notebook

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_ENTERED = frozenset("""
    .git .hg .svn .tox .nox .eggs .venv .direnv .ipynb_checkpoints .mypy_cache .pytest_cache .ruff_cache __pycache__
    .tf_lint_cache .virtual_documents __pypackages__ __MACOSX node_modules site-packages
""".split())

_Ignores = tuple[tuple[Path, "GitIgnoreSpec"], ...]


def discover(paths: Iterable[Path], resolver: Resolver) -> list[Path]:
    """Each file once, however many links lead to it. A folder that cannot be listed is given as it is."""
    found: dict[object, Path] = {}
    for path in paths:
        if resolver.excludes(path):
            continue
        for file in _walk(path, _ignores_above(path, resolver), resolver) if os.path.isdir(path) else [path]:
            identity = _identity(file)
            if identity not in found or found[identity].is_symlink():
                found[identity] = file
    return sorted(found.values())


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return path
    return (status.st_dev, status.st_ino) if status.st_ino else path


def _walk(top: Path, inherited: _Ignores, resolver: Resolver) -> Iterator[Path]:
    pending = [(top, inherited)]
    while pending:
        folder, ignores = pending.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            yield folder
            continue
        if folder != top and any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries):
            continue
        ignores = ignores + _ignores_in(folder) if resolver.respects_gitignore(folder) else ()
        for entry in entries:
            path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
            wanted = entry.name not in _NEVER_ENTERED if is_folder else (
                (entry.name.endswith((".py", ".pyw")) or is_notebook(entry.name)) and not os.path.isdir(path))
            if wanted and not _is_ignored(path, is_folder, ignores) and not resolver.excludes(path):
                if is_folder:
                    pending.append((path, ignores))
                else:
                    yield path


def _ignores_above(folder: Path, resolver: Resolver) -> _Ignores:
    """Those of the repository's folders above. They do not apply to a folder that they ignore and that was named."""
    chain = [folder, *folder.parents]
    depth = next((index for index, place in enumerate(chain) if os.path.exists(place / ".git")), 0)
    ignores = tuple(entry for place in chain[depth:0:-1] for entry in _ignores_in(place))
    return () if _is_ignored(folder, True, ignores) else ignores


def _ignores_in(folder: Path) -> _Ignores:
    lines = []
    for path in (folder / ".git" / "info" / "exclude", folder / ".gitignore"):
        try:
            lines += path.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
        except OSError:
            continue
    return ((folder, _spec_of(filter(_is_valid, lines))),) if lines else ()


def _spec_of(patterns: Iterable[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec  # Slow to load, for a run that the cache answers.

    return GitIgnoreSpec.from_lines(patterns)


def _is_valid(pattern: str) -> bool:
    try:
        _spec_of([pattern])
    except (ValueError, re.error):  # Git skips a pattern that it cannot read.
        return False
    return True


def _is_ignored(path: Path, is_folder: bool, ignores: _Ignores) -> bool:
    for folder, spec in reversed(ignores):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False
