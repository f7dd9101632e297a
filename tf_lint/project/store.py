"""The cache's files: one for each folder of source, as JSON under a checksum.

Whatever cannot be read or written is done without. A file is replaced whole, so runs can share the folder.
"""
from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.util
import json
import os
import sys
from pathlib import Path
from typing import Any

from tf_lint.project import files
from tf_lint.source.problems import SourceProblem
from tf_lint.source.text import fingerprint
from tf_lint.version import VERSION

_LABELS = {
    ".gitignore": "# Made by tf-lint.\n*\n",
    "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n",  # Backup tools know this one.
}

_Shard = dict[str, dict[str, Any]]
"""For each file's name, its entries by kind."""


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shard = functools.cache(self._read)
        self._added: dict[str, _Shard] = {}

    def get(self, filename: str, kind: str) -> Any:
        folder, name = os.path.split(filename)
        return self._shard(folder).get(name, {}).get(kind)

    def put(self, filename: str, kind: str, entry: object) -> None:
        folder, name = os.path.split(filename)
        self._added.setdefault(folder, {}).setdefault(name, {})[kind] = entry

    def save(self) -> None:
        added, self._added = self._added, {}
        with contextlib.suppress(OSError):
            if added and not self._folder.is_dir():  # One that the user made may hold other things.
                self._folder.mkdir(parents=True, exist_ok=True)
                for name, text in _LABELS.items():
                    (self._folder / name).write_text(text, encoding="utf-8")
        for folder, new in added.items():
            old = self._read(folder)  # Again, since another run may have added to it.
            self._write(folder, {name: old.get(name, {}) | new.get(name, {}) for name in old | new
                                 if os.path.lexists(os.path.join(folder, name))})

    def _path(self, folder: str) -> Path:
        return self._folder / fingerprint(folder)

    def _read(self, folder: str) -> _Shard:
        try:
            checksum, _, payload = files.read(self._path(folder)).partition(b"\n")
        except SourceProblem:
            return {}
        shard: _Shard = json.loads(payload) if checksum == _checksum(folder, payload) else {}
        return shard

    def _write(self, folder: str, shard: _Shard) -> None:
        payload = json.dumps(shard, separators=(",", ":")).encode()
        draft = self._folder / f"{os.urandom(8).hex()}.tmp"
        try:
            with contextlib.suppress(OSError):
                draft.write_bytes(_checksum(folder, payload) + b"\n" + payload)
                os.replace(draft, self._path(folder))
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()


def _checksum(folder: str, payload: bytes) -> bytes:
    """It fits only if this very tf-lint wrote the payload for that folder."""
    return hashlib.sha256(fingerprint(_identity(), folder).encode() + payload).hexdigest().encode()


@functools.cache
def _identity() -> str:
    """Installs from two commits can have one version, so the code itself counts."""
    code = hashlib.sha256()
    parser = importlib.util.find_spec("libcst")
    paths = [os.path.join(folder, name) for folder, _, names in os.walk(Path(__file__).parents[1]) for name in names
             if name.endswith((".py", ".txt"))]
    for path in [*sorted(paths), os.path.join(os.path.dirname(parser and parser.origin or ""), "_version.py")]:
        with contextlib.suppress(OSError), open(path, "rb") as file:
            code.update(file.read())
    return fingerprint(VERSION, sys.version, code.hexdigest())
