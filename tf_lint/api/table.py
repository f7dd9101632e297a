"""The names and signatures of a target release.

`data/tensorflow.txt` starts with the releases that were surveyed. Each other line is an object's
name, a tab, and a JSON object keyed by release range. Within a range, the key "" holds
`KIND [SIGNATURE] [BASE ...]`, where an operation has its dtypes for bases. Every other key is a member, and holds the
name of the object that it refers to, or "" when that is `NAME.MEMBER`. A line is parsed when it is first needed.
"""
from __future__ import annotations

import functools
import json
from dataclasses import dataclass
from importlib import resources

from tf_lint.api.releases import Release
from tf_lint.api.signature import Signature, parse_signature


@dataclass(frozen=True)
class Entry:
    kind: str
    """module, class, function, method, property, dtype, value or operation."""
    signature: Signature | None
    bases: tuple[str, ...]
    members: dict[str, str]


@functools.cache
def _lines() -> dict[str, str]:
    text = resources.files(__package__).joinpath("data/tensorflow.txt").read_text(encoding="utf-8")
    return dict(line.split("\t") for line in text.splitlines())


def surveyed_releases() -> list[Release]:
    return [Release.parse(text) for text in _lines()["releases"].split()]


@functools.cache
def _covers(span: str, release: Release) -> bool:
    first, _, last = span.partition("-")
    return Release.parse(first) <= release <= Release.parse(last or first)


@functools.cache
def _entry(name: str, release: Release) -> Entry | None:
    members: dict[str, str] = {}
    for span, part in json.loads(_lines().get(name, "{}")).items():
        if _covers(span, release):
            members.update((member, target or f"{name}.{member}") for member, target in part.items())
    if "" not in members:
        return None
    kind, *rest = members.pop("").split()
    signature = parse_signature(rest[0]) if rest and rest[0] != "?" else None
    return Entry(kind, signature, tuple(rest[1:]), members)


def _member(owner: str, name: str, release: Release) -> str | None:
    entry = _entry(owner, release)
    if entry is None:
        return None
    for source in (entry, *(_entry(base, release) for base in entry.bases)):
        if source is not None and name in source.members:
            return source.members[name]
    return None


class Table:
    """The API of one release. A release that was not surveyed stands between its two neighbours."""

    def __init__(self, release: Release) -> None:
        surveyed = surveyed_releases()
        below = [other for other in surveyed if other <= release][-1:]
        above = [other for other in surveyed if other >= release][:1]
        self.release = release
        self.neighbours = tuple(sorted({*below, *above}))
        self.reliable = bool(below)
        """False before the oldest survey, which says nothing of what earlier releases lack."""
        self.root = "tf" if release.major >= 2 else "tf.compat.v1"
        """What `import tensorflow` gives."""
        self.member = functools.cache(self._member)
        self.entries = functools.cache(self._entries)

    def _member(self, owner: str, name: str) -> str | None:
        """The object that `owner.name` is if it exists at all, or None if it does not or that is unclear."""
        targets = [_member(owner, name, release) for release in self.neighbours]
        found = [target for target in targets if target is not None]
        # Neighbours may name one function differently. Within a major version the newer name is right for both.
        return found[-1] if found and (len(set(found)) == 1 or self.release.major >= 2) else None

    def _entries(self, name: str) -> tuple[Entry, ...]:
        return tuple(filter(None, (_entry(name, release) for release in self.neighbours)))

    def has_member(self, owner: str, name: str) -> bool | None:
        """None where the neighbours disagree, or the table cannot tell."""
        if not self.reliable or name.startswith("_") or owner.startswith("tf.python"):
            return None
        verdicts = {_member(owner, name, release) is not None for release in self.neighbours}
        return verdicts.pop() if len(verdicts) == 1 else None

    def resolve(self, path: str) -> str | None:
        """The object at a dotted path that starts with `tf`, the version 2 namespace."""
        name: str | None = "tf"
        for part in path.split(".")[1:]:
            name = None if name is None else self.member(name, part)
        return name

    def kind(self, name: str) -> str | None:
        entries = self.entries(name)
        return entries[-1].kind if entries else None

    def is_subclass(self, name: str, base: str) -> bool:
        return name == base or any(base in entry.bases for entry in self.entries(name))

    def rejects_dtype(self, operation: str, dtype: str) -> bool:
        """Whether the op registry of every neighbour does."""
        entries = self.entries("op." + operation)
        return self.reliable and len(entries) == len(self.neighbours) and all(
            dtype not in entry.bases for entry in entries)

    def public_names(self, module: str) -> set[str]:
        return {name for entry in self.entries(module) for name in entry.members}

    def has_parameter(self, function: str, parameter: str) -> bool:
        """Whether every neighbour has it."""
        signatures = [entry.signature for entry in self.entries(function)]
        return len(signatures) == len(self.neighbours) and all(
            signature is not None and parameter in signature.positional + signature.keyword_only
            for signature in signatures)


@functools.cache
def table_for(release: Release) -> Table:
    return Table(release)
