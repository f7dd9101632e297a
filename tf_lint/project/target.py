"""Chooses the target release where no option or setting names one."""
from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from tf_lint.api.releases import NEWEST, PUBLISHED, Release
from tf_lint.project.requirements import Declared, installed_for
from tf_lint.source.documents import Document


class Target(NamedTuple):
    version: str
    reason: str


NEWEST_KNOWN = Target(str(NEWEST), "the newest known")
FROM_THE_OPTION = "from --target-version"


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


def target_in(document: Document, target: Target) -> Target:
    """Only the option overrides what a notebook asks Colab for."""
    asked, reason = document.tensorflow_version, "from %tensorflow_version"
    if asked is None or target.reason == FROM_THE_OPTION or target.version.partition(".")[0] == asked:
        return target
    admitted = [release for release in PUBLISHED if asked in (str(release), str(release.major))]
    return Target(str(admitted[-1]), reason) if admitted else target
