"""What the modules that a file imports, directly or not, may do to it."""
from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Iterable

from tf_lint.source.changes import ANY, OWN
from tf_lint.source.digest import MODES, TELLING, USES_TENSORFLOW, Digest
from tf_lint.source.text import Source, fingerprint

# A set of modules is an integer. Its low bits are the signs that any of them has. Above those, each module has a bit.
_SIGN_BITS = {sign: 1 << index for index, sign in enumerate((USES_TENSORFLOW, *MODES, *TELLING))}
_BITS_AS_BYTES = bytes.maketrans(b"01", b"\0\1")

_Index = dict[str, list[int]]
"""For each name, the numbers of the modules whose digest has it."""


class ImportGraph:
    def __init__(self, imported_by: Callable[[Source], list[Source]], digest: Callable[[Source], Digest]) -> None:
        self._imported_by, self._digest = imported_by, digest
        self._reached: dict[str, int] = {}
        self.numbers: dict[str, int] = {}
        self._digests: list[Digest] = []
        self.assigned, self.changed, self.handed = _Index(), _Index(), _Index()
        self._fingerprints: list[int] = []

    def influence_of(self, modules: Iterable[Source]) -> Influence:
        """That of these modules, and of all that they import."""
        return Influence(functools.reduce(operator.or_, map(self._reached_from, modules), 0), self)

    def fingerprints(self) -> list[int]:
        """For each module, one of what it may do to others."""
        for digest in self._digests[len(self._fingerprints):]:
            parts = (" ".join(sorted(names)) for names in (digest.signs, *_changes(digest)))
            self._fingerprints.append(int(fingerprint(*parts), 16))
        return self._fingerprints

    def _reached_from(self, module: Source) -> int:
        if module.filename not in self._reached:
            self._explore(module)
        return self._reached[module.filename]

    def _add(self, module: Source) -> int:
        digest, number = self._digest(module), len(self._digests)
        self._digests.append(digest)
        self.numbers[module.filename] = number
        for index, names in zip((self.assigned, self.changed, self.handed), _changes(digest)):
            for name in names:
                index.setdefault(name, []).append(number)
        return sum(map(_SIGN_BITS.__getitem__, digest.signs)) | 1 << len(_SIGN_BITS) + number

    def _explore(self, start: Source) -> None:
        """Work out all the modules that are reached for the first time together, since they may import in circles."""
        found = {start.filename: self._add(start)}
        importers: dict[str, list[str]] = {}
        pending = [start]
        while pending:
            source = pending.pop()
            for module in self._imported_by(source):
                if module.filename in self._reached:
                    found[source.filename] |= self._reached[module.filename]
                    continue
                importers.setdefault(module.filename, []).append(source.filename)
                if module.filename not in found:
                    found[module.filename] = self._add(module)
                    pending.append(module)
        changed = dict.fromkeys(found)
        while changed:
            wave, changed = changed, {}
            for filename in reversed(wave):
                for importer in importers.get(filename, ()):
                    wider = found[importer] | found[filename]
                    if wider != found[importer]:
                        found[importer], changed[importer] = wider, None
        self._reached |= found


def _changes(digest: Digest) -> tuple[frozenset[str], ...]:
    return digest.assigned, digest.changed, digest.handed


class Influence:
    def __init__(self, bits: int = 0, graph: ImportGraph | None = None) -> None:
        self._bits, self._graph = bits, graph

    @property
    def uses_tensorflow(self) -> bool:
        return bool(self._bits & _SIGN_BITS[USES_TENSORFLOW])

    @property
    def words(self) -> set[str]:
        return {word for word in TELLING if self._bits & _SIGN_BITS[word]}

    @property
    def modes(self) -> list[str]:
        return [mode for mode in MODES if self._bits & _SIGN_BITS[mode]]

    def assigns(self, path: str) -> bool:
        """`path` has the last two parts of a dotted name."""
        return self._graph is not None and self._has_any(self._graph.assigned.get(path))

    def sets_attribute(self, name: str, home: Source) -> bool:
        """Whether that of an object of this module may be set, other than by the module as it loads."""
        if self._graph is None:
            return False
        own = self._graph.numbers.get(home.filename)
        return self.assigns(f"{ANY}.{name}") or self._has_any(
            [number for number in self._graph.assigned.get(f"{OWN}.{name}", ()) if number != own])

    def changes(self, name: str) -> bool:
        """Whether the object of this global name may be changed in place."""
        return self._graph is not None and self._has_any(self._graph.changed.get(name))

    def hands_on(self, name: str) -> bool:
        return self._graph is not None and self._has_any(self._graph.handed.get(name))

    @property
    def fingerprint(self) -> str:
        """It stays the same under an edit that changes none of the answers above."""
        return f"{sum(itertools.compress(self._graph.fingerprints() if self._graph else (), self._members)):x}"

    def _has_any(self, modules: list[int] | None) -> bool:
        return modules is not None and any(map(self._members.__getitem__, itertools.takewhile(
            len(self._members).__gt__, modules)))

    @functools.cached_property
    def _members(self) -> bytes:
        """For each module's number, 1 if it is among them."""
        return f"{self._bits >> len(_SIGN_BITS):b}"[::-1].encode().translate(_BITS_AS_BYTES)
