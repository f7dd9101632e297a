"""The texts that are open in the editor, and what the engine says of each. It knows nothing of the protocol."""
from __future__ import annotations

import functools
import os
from collections.abc import Callable

from tf_lint import engine
from tf_lint.analysis.shapes import Sighting
from tf_lint.findings import Finding
from tf_lint.project.hosted import HostedFile
from tf_lint.project.loader import ProjectLoader
from tf_lint.project.resolver import Resolver
from tf_lint.source import collector
from tf_lint.source.digest import Digest, digest_of
from tf_lint.source.problems import SourceProblem
from tf_lint.source.text import Source


class _Digests:
    """They outlive a loader, so that a change to one module costs only that module's."""

    def __init__(self) -> None:
        self._by_filename: dict[str, tuple[str, Digest]] = {}

    def digest(self, module: Source) -> Digest:
        kept = self._by_filename.get(module.filename)
        if kept is None or kept[0] != module.fingerprint:
            kept = self._by_filename[module.filename] = module.fingerprint, digest_of(module.text)
        return kept[1]


class _Loader(ProjectLoader):
    """It prefers the editor's text to the disk's, and can tell when either has changed."""

    def __init__(self, digests: _Digests, opened: dict[str, Source]) -> None:
        self._opened = opened
        self._versions: dict[str, object] = {}
        """Of the files that it has read, and of the folders that it has looked in."""
        super().__init__(digests)

    def exists(self, path: str) -> bool:
        folder = os.path.dirname(path)
        while not os.path.isdir(folder) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        self._versions.setdefault(folder, self._version_of(folder))
        return super().exists(path)

    def read(self, path: str) -> Source | None:
        self._versions[path] = self._version_of(path)
        return self._opened.get(path) or super().read(path)

    def is_current(self, checked: str) -> bool:
        """The checked text is never taken from the loader."""
        return all(path == checked or self._version_of(path) == version for path, version in self._versions.items())

    def _version_of(self, path: str) -> object:
        if path in self._opened:
            return self._opened[path]
        try:
            status = os.stat(path)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino


class Analysis:
    """Of one version of a text. Each part is worked out when it is first asked for."""

    def __init__(self, source: Source, resolver: Resolver, loader: Callable[[], ProjectLoader]) -> None:
        self.source, self._loader = source, loader
        self._file = HostedFile(source, resolver)
        self.settings = self._file.settings

    @functools.cached_property
    def findings(self) -> list[Finding]:
        return self._file.new_findings(lambda settings: engine.check(self.source, settings, self._loader()))

    @functools.cached_property
    def fixed_text(self) -> str:
        return engine.fix(self.source, self.settings, self._loader()).source if self.settings else self.source.text

    @functools.cached_property
    def sightings(self) -> list[Sighting]:
        try:
            return engine.sightings(self.source, self.settings, self._loader()) if self.settings else []
        except SourceProblem:  # It is among the findings.
            return []


class Workspace:
    def __init__(self, new_resolver: Callable[[], Resolver]) -> None:
        self._new_resolver = new_resolver
        self._resolver: Resolver | None = None
        self._opened: dict[str, Source] = {}
        self._analyses: dict[str, Analysis] = {}
        self._digests = _Digests()
        self._loader = _Loader(self._digests, self._opened)

    def update(self, source: Source) -> None:
        self._opened[source.filename] = source
        self._analyses.clear()  # The others may import it.
        collector.catch_up()

    def close(self, filename: str) -> None:
        self._opened.pop(filename, None)
        self._analyses.clear()

    def refresh(self) -> None:
        """Something has changed on disk, maybe the settings."""
        self._resolver = None
        self._analyses.clear()

    def analysis(self, filename: str) -> Analysis | None:
        if filename in self._opened and filename not in self._analyses:
            self._resolver = self._resolver or self._new_resolver()
            self._analyses[filename] = Analysis(
                self._opened[filename], self._resolver, functools.partial(self._loader_for, filename))
        return self._analyses.get(filename)

    def _loader_for(self, filename: str) -> ProjectLoader:
        if not self._loader.is_current(filename):
            self._loader = _Loader(self._digests, self._opened)
        return self._loader

    def source_of(self, filename: str) -> Source:
        """Empty if it cannot be read."""
        return self._opened.get(filename) or ProjectLoader().read(filename) or Source("", filename)
