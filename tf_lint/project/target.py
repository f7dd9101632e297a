"""Chooses the target release where no option or setting names one."""
from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from tf_lint.api.releases import NEWEST, PUBLISHED, Release
from tf_lint.project.requirements import Declared, installed_for


class Target(NamedTuple):
    version: str
    reason: str


NEWEST_KNOWN = Target(str(NEWEST), "the newest known")


def infer_target(declared: Declared | None, folders: list[Path]) -> Target:
    installed = installed_for(folders)
    try:
        if installed is not None and (declared is None or declared.admits_version(installed)):
            return Target(str(Release.parse(installed)), "installed")
    except ValueError:
        pass  # A version that is none of TensorFlow's.
    admitted = [release for release in PUBLISHED if declared and declared.admits(release)]
    if declared and admitted:
        return Target(str(admitted[-1]), f"the newest that {declared.path.name} admits")
    return NEWEST_KNOWN
