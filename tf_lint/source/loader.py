"""How the analysis asks for the project's other modules."""
from __future__ import annotations

import abc
import sys

from tf_lint.source.digest import Digest, Influence, binds, digest_of
from tf_lint.source.text import Source

_NEVER_THE_PROJECTS = sys.stdlib_module_names | {"keras", "numpy", "tensorflow", "tf_keras"}


class ModuleLoader(abc.ABC):
    """It remembers what it has read, and so serves one run."""

    def __init__(self) -> None:
        self._digests: dict[int, Digest] = {}
        self._reexports: dict[tuple[str, str], tuple[str, str] | None] = {}
        self._influences: dict[str, Influence] = {}

    @abc.abstractmethod
    def find(self, name: str, importer: Source) -> Source | None:
        """The module that `importer` calls `name`, which starts with dots if relative. None if it is not known."""

    def load(self, name: str, importer: Source) -> Source | None:
        return None if name.partition(".")[0] in _NEVER_THE_PROJECTS else self.find(name, importer)

    def digest(self, source: Source) -> Digest:
        """Kept by text, since that of the checked file may be newer than what is on disk."""
        key = hash(source.text)
        if key not in self._digests:
            self._digests[key] = digest_of(source.text)
        return self._digests[key]

    def reexport(self, module: Source, name: str) -> tuple[str, str] | None:
        """The module and the member that `module` merely imports under this name, if the texts alone tell."""
        key = module.filename, name
        if key not in self._reexports:
            self._reexports[key] = None if binds(module.text, name) else self._only_origin(module, name)
        return self._reexports[key]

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

    def _imported(self, source: Source) -> list[Source]:
        """With the packages on the way to each."""
        names = {
            name.rsplit(".", depth)[0] or "."
            for name in self.digest(source).imports
            if name.partition(".")[0] not in _NEVER_THE_PROJECTS
            for depth in range(name.lstrip(".").count(".") + 1)
        }
        return list(filter(None, (self.find(name, source) for name in sorted(names))))

    def influence_on(self, source: Source) -> Influence:
        """Of all that the file imports, directly or not."""
        total = Influence()
        for module in self._imported(source):
            total |= self.influence_of(module)
        return total

    def influence_of(self, module: Source) -> Influence:
        if module.filename not in self._influences:
            self._explore(module)
        return self._influences[module.filename]

    def _explore(self, start: Source) -> None:
        """Work out all the modules that are reached for the first time together, since they may import in circles."""
        found = {start.filename: self.digest(start).influence}
        importers: dict[str, list[str]] = {}
        pending = [start]
        while pending:
            source = pending.pop()
            for module in self._imported(source):
                importers.setdefault(module.filename, []).append(source.filename)
                if module.filename not in found:
                    found[module.filename] = self._influences.get(module.filename) or self.digest(module).influence
                    pending += [module] * (module.filename not in self._influences)
        changed = dict.fromkeys(found)
        while changed:
            filename, _ = changed.popitem()
            for importer in importers.get(filename, ()):
                wider = found[importer] | found[filename]
                if wider != found[importer]:
                    found[importer], changed[importer] = wider, None
        self._influences |= found
