"""How the analysis asks for other modules."""
from __future__ import annotations

from typing import Protocol

from tf_lint.source.text import Source


class ModuleLoader(Protocol):
    reads: list[Source]
    """Every source that was handed out. A result holds for as long as these are unchanged."""

    def load(self, name: str, importer: Source) -> Source | None:
        """The module that `importer` calls `name`, which starts with dots if relative. None if it is not known."""
