"""The settings that decide what one file's check reports. `project/` reads them from disk."""
from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tf_lint.api.releases import NEWEST, Release


class SettingsError(ValueError):
    """A wrong option or setting. The message names it and says what would be right."""


@dataclass(frozen=True)
class Settings:
    """Selectors are rule codes, prefixes of codes, rule names or `ALL`."""

    target_version: str = str(NEWEST)
    select: tuple[str, ...] = ("ALL",)
    ignore: tuple[str, ...] = ()
    unsafe_fixes: bool = False
    keras_version: int | None = None
    """2 where tf-keras stands in for Keras 3, switched on outside the code."""
    source_version: str | None = None
    """The release that the code was written for, where that is not the target."""

    def __post_init__(self) -> None:
        for version in (self.target_version, self.source_version):
            if version is not None:
                parse_release(version)
        if self.keras_version not in (None, 2, 3):
            raise SettingsError(f"the version of Keras must be 2 or 3, not {self.keras_version!r}")

    @property
    def target(self) -> Release:
        return parse_release(self.target_version)

    def enables(self, code: str, name: str) -> bool:
        """The most specific selector wins, and `ignore` wins a tie."""
        selected = specificity(self.select, code, name)
        if code.startswith("TFL0"):
            # Silence about a file that was never analysed would read as a pass.
            selected = max(selected, len("TFL0") - 0.5)
        return selected > specificity(self.ignore, code, name)


@dataclass(frozen=True)
class Migration:
    """What the check of one file knows of the program that it moves to the target release."""

    source: Release
    words: frozenset[str] = frozenset()
    """Telling names that the program's files use."""
    defined: frozenset[str] = frozenset()
    """The functions and methods that they define."""
    borrowed: Mapping[str, str] = field(default_factory=dict)
    """The names that the file gets from another, each with the library's name that it stands for."""
    exported: frozenset[str] = frozenset()
    """The library's names that others get from this file."""
    saved_paths: dict[str, str] = field(default_factory=dict)
    """The new ending of each path that is saved to. The check adds those that it finds."""


def specificity(selectors: Iterable[str], code: str, name: str) -> float:
    """The length of the longest selector that matches the rule, or -1."""
    prefixes = ("" if selector == "ALL" else code if selector == name else selector for selector in selectors)
    return max((len(prefix) for prefix in prefixes if code.startswith(prefix)), default=-1)


def parse_release(text: str) -> Release:
    try:
        return Release.parse(text)
    except ValueError:
        raise SettingsError(f"{text!r} is not a TensorFlow release; give one such as 1.15 or {NEWEST}") from None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A clause that offers the choice nearest to a mistyped word, or nothing."""
    by_folded = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.lower().replace("_", "-"), by_folded, n=1)
    return f"; did you mean `{by_folded[nearest[0]]}`?" if nearest else ""
