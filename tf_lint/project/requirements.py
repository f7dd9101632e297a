"""The TensorFlow that a project declares, and the one that is installed for it."""
from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tf_lint.api.releases import Release
from tf_lint.project.config import read_ini, read_toml
from tf_lint.settings import SettingsError

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

_NAME = r"(?:tensorflow(?:[-_](?:cpu|gpu|macos|intel|aarch64|rocm))?|tf[-_]nightly(?:[-_]cpu)?)"
_REQUIREMENT = re.compile(rf"(?i)[\s-]*{_NAME}(?:\s*\[[^\]]*\])?\s*\(?([<>=!~^][^;#)\\]*?)?\)?\s*(?:[;#\\].*|--.*)?")
_INSTALLED = re.compile(rf"(?i){_NAME}-(\d+\.\d+[\w.+]*)\.(?:dist|egg)-info")


class Declared(NamedTuple):
    alternatives: list[SpecifierSet]
    """One for each line that names TensorFlow, such as a line for each platform."""
    path: Path

    def admits_version(self, version: str) -> bool:
        return any(specifiers.contains(version, prereleases=True) for specifiers in self.alternatives)

    def admits(self, release: Release) -> bool:
        return any(self.admits_version(f"{release}.{patch}") for patch in range(10))


def declared_in(folder: Path) -> Declared | None:
    names = ["pyproject.toml", "setup.cfg", "setup.py", "requirements.txt", "Pipfile", "environment.yml"]
    others = sorted([*folder.glob("requirements?*.txt"), *folder.glob("requirements/*.txt")])
    for path in (*(folder / name for name in names), *others):
        try:
            lines = list(_requirement_lines(path)) if path.is_file() else []
        except (OSError, SettingsError, AttributeError, TypeError):
            continue  # Not ours to complain about.
        matches = filter(None, (_REQUIREMENT.fullmatch(line.strip()) for line in lines if len(line) < 500))
        alternatives = [found for match in matches if (found := _specifiers(match[1] or "")) is not None]
        if alternatives:
            return Declared(alternatives, path)
    return None


def _requirement_lines(path: Path) -> Iterator[str]:
    if path.name in ("pyproject.toml", "Pipfile"):
        yield from _toml_requirements(read_toml(path))
    elif path.name == "setup.cfg":
        yield from read_ini(path).get("options", "install_requires", fallback="").splitlines()
    else:
        data = path.read_bytes()  # `pip freeze >` writes UTF-16 in PowerShell.
        text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
        if path.name == "setup.py":
            yield from re.findall(r"""["']([\w-]+\s*[<>=~!][^"'\n]*)""", re.sub(r"#.*", "", text))
        else:
            yield from text.splitlines()


def _toml_requirements(document: dict[str, Any]) -> Iterator[str]:
    project = document.get("project", {})
    required = [line for line in project.get("dependencies", []) if _REQUIREMENT.fullmatch(line)]
    yield from required or (line for group in project.get("optional-dependencies", {}).values() for line in group)
    for table in (document.get("tool", {}).get("poetry", {}).get("dependencies", {}), document.get("packages", {})):
        for name, entry in table.items():
            for option in entry if isinstance(entry, list) else [entry]:
                version = option.get("version", "*") if isinstance(option, dict) else option
                yield name + ("" if version == "*" else "==" + version if version[:1].isdigit() else version)


def _specifiers(text: str) -> SpecifierSet | None:
    """Also reads Poetry's `^2.4` and `~2.4`, and conda's `=2.4`."""
    text = re.sub(r"^\^\s*(\d+)([\d.]*)$", r">=\1\2,==\1.*", text.strip())
    text = re.sub(r"^[~=]\s*(\d+(?:\.\d+)?)(?:[.=].*)?$", r"==\1.*", text)
    text = re.sub(r"(==\s*\d+\.\d+\.\d+)\.?(?:a|b|rc|dev|post)\d*", r"\1", text)
    from packaging.specifiers import InvalidSpecifier, SpecifierSet  # Slow to load.

    try:
        return SpecifierSet(text)
    except InvalidSpecifier:
        return None


def installed_for(folders: list[Path]) -> str | None:
    """The version in the active environment, else in the project's own, else beside tf-lint."""
    prefixes = [Path(os.environ[name]) for name in ("VIRTUAL_ENV",) if os.environ.get(name)]
    prefixes += [folder / name for folder in folders for name in (".venv", "venv")]
    prefixes += [Path(os.environ[name]) for name in ("CONDA_PREFIX",) if os.environ.get(name)]
    sites = [site for prefix in prefixes for pattern in ("lib/python*/site-packages", "Lib/site-packages")
             for site in prefix.glob(pattern)]
    for site in (*sites, *map(Path, filter(None, sys.path))):
        try:
            names = sorted(os.listdir(site))
        except OSError:
            continue
        for match in filter(None, map(_INSTALLED.fullmatch, names)):
            return match[1]
    return None
