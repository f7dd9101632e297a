"""How the analysis asks for the project's other modules."""
from __future__ import annotations

import abc
import contextlib
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tf_lint.source.digest import NEVER_THE_PROJECTS, Digest, binds, digest_of, imports_in, joined, module_called_tf
from tf_lint.source.influence import ImportGraph, Influence
from tf_lint.source.text import Source


class Reading(NamedTuple):
    """One answer of the loader. An analysis gives the same result for as long as it would get the same answers."""

    importer: str
    name: str
    answer: str


class ModuleLoader(abc.ABC):
    """It remembers what it has read, and so serves only while the files stay as they are."""

    def __init__(self) -> None:
        self._digests: dict[str, Digest] = {}
        self._reexports: dict[tuple[str, str], tuple[tuple[str, str] | None, dict[Reading, None]]] = {}
        self._graph = ImportGraph(lambda module: self._find_all(self.digest(module).imports, module), self.digest)
        self._latest: tuple[Source, Influence] | None = None
        self._asked_about: set[str] = set()
        self._answers: dict[str, str] = {}
        self._readings: dict[Reading, None] | None = None

    @abc.abstractmethod
    def find(self, name: str, importer: Source) -> Source | None:
        """The module that `importer` calls `name`, which starts with dots if relative. None if it is not known."""

    def make_digest(self, module: Source) -> Digest:
        return digest_of(module.text)

    def load(self, name: str, importer: Source) -> Source | None:
        if name.partition(".")[0] in NEVER_THE_PROJECTS:
            return None
        module = self.find(name, importer)
        if self._readings is not None:
            self._readings[Reading(importer.filename, name, self._answer(module))] = None
        return module

    def digest(self, module: Source) -> Digest:
        """That of a module which `load` gave."""
        if module.filename not in self._digests:
            self._digests[module.filename] = self.make_digest(module)
        return self._digests[module.filename]

    def take_digest(self, module: Source, digest: Digest) -> None:
        """One that another process has made."""
        self._digests[module.filename] = digest

    def may_be_imported(self, source: Source) -> bool:
        """A guess, for what is worth keeping."""
        return source.filename in self._digests or not source.may_be_script

    def has_another_backend(self, source: Source) -> bool:
        """Whether its `tf` is a module of the project that stands in for TensorFlow, as in a port to JAX."""
        name = None if _has_tensorflow(_imports_of(source)) else module_called_tf(source.text)
        pending, seen = [name and self._module_or_its_alias(name, source)], set[str]()
        for module in pending:
            if not module or _has_tensorflow(self.digest(module).imports):
                return False
            if module.filename not in seen:
                seen.add(module.filename)
                pending += (self.load(star, module) for star in self.digest(module).stars)
        return True

    def _module_or_its_alias(self, name: str, importer: Source) -> Source | None:
        outer, _, member = name.rpartition(".")
        module = self.load(name, importer)
        holder = self.load(outer, importer) if outer.strip(".") and module is None else None
        origin = self.reexport(holder, member) if holder else None
        if holder is None or origin is None:
            return module
        return self.load(joined(*origin), holder)

    def modes_set_by(self, module: Source) -> list[str]:
        return self._graph.influence_of([module]).modes

    def influence_on(self, source: Source) -> Influence:
        """Its text may be newer than what is on disk."""
        self._asked_about.add(source.filename)
        if self._latest is None or self._latest[0] is not source:
            self._latest = source, self.influence_through(_imports_of(source), source)
        return self._latest[1]

    def imports_and_influence(self, source: Source) -> tuple[tuple[str, ...], Influence]:
        """As far as they mattered: not at all for a file whose influence nobody has asked for."""
        if source.filename not in self._asked_about:
            return (), Influence()
        return _imports_of(source), self.influence_on(source)

    def influence_through(self, imports: Sequence[str], source: Source) -> Influence:
        return self._graph.influence_of(self._find_all(imports, source))

    @contextlib.contextmanager
    def recording(self) -> Iterator[dict[Reading, None]]:
        outer, self._readings = self._readings, {}
        try:
            yield self._readings
        finally:
            self._readings = outer

    def would_repeat(self, readings: Sequence[Reading], checked: Source) -> bool:
        """Whether the answers that were recorded for this source still hold."""
        modules = {checked.filename: checked}
        for importer, name, answer in readings:
            module = self.find(name, modules[importer]) if importer in modules else None
            if self._answer(module) != answer:
                return False
            if module is not None:
                modules.setdefault(module.filename, module)
        return True

    def _answer(self, module: Source | None) -> str:
        if module is not None and module.filename not in self._answers:
            self._answers[module.filename] = " ".join([module.fingerprint, *self.modes_set_by(module)])
        return "" if module is None else self._answers[module.filename]

    def reexport(self, module: Source, name: str) -> tuple[str, str] | None:
        """The module and the member that `module` merely imports under this name, if the texts alone tell."""
        key = module.filename, name
        if key not in self._reexports:
            with self.recording() as readings:
                origin = self._only_origin(module, name)
            self._reexports[key] = None if origin is None or binds(module.text, name) else origin, readings
        origin, readings = self._reexports[key]
        if self._readings is not None:
            self._readings.update(readings)
        return origin

    def _only_origin(self, module: Source, name: str) -> tuple[str, str] | None:
        digest = self.digest(module)
        origins = [digest.aliases[name]] if name in digest.aliases else []
        for star in digest.stars:
            source = self.load(star, module)
            if source is None:
                return None
            origins += [(star, name)] * self._may_export(source, name, set())
        return origins[0] if len(origins) == 1 else None

    def _may_export(self, module: Source, name: str, seen: set[str]) -> bool:
        digest = self.digest(module)
        if module.filename in seen or "__all__" in module.text and not (
                f"'{name}'" in module.text or f'"{name}"' in module.text or digest.stars):
            return False
        seen.add(module.filename)
        inner = [self.load(star, module) for star in digest.stars]
        return name in digest.aliases or binds(module.text, name) or any(
            source is None or self._may_export(source, name, seen) for source in inner)

    def _find_all(self, imports: Sequence[str], importer: Source) -> list[Source]:
        """With the packages on the way to each."""
        names: dict[str, None] = {}
        for name in imports:
            if name.partition(".")[0] not in NEVER_THE_PROJECTS:
                while name not in names:
                    names[name] = None
                    name = name.rpartition(".")[0] if "." in name.lstrip(".") else name
        return [module for name in names if (module := self.find(name, importer))]


@functools.lru_cache(1)
def _imports_of(source: Source) -> tuple[str, ...]:
    return imports_in(source.text)


def _has_tensorflow(imports: Sequence[str]) -> bool:
    return any(name.partition(".")[0] in ("tensorflow", "keras", "tf_keras") for name in imports)
