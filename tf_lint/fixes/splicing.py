"""Applies fixes to the original text, so that nothing outside their edits can change."""
from __future__ import annotations

import bisect
from collections.abc import Iterable

from tf_lint.findings import Finding
from tf_lint.fixes.patches import Patch
from tf_lint.source.text import Source


def splice(source: Source, findings: Iterable[Finding]) -> tuple[str, list[Finding]]:
    """The new text, and the findings that it fixes. A fix that touches an earlier one's edit is left out."""
    chosen: list[Patch] = []
    applied = []
    for finding in findings:
        patches = [Patch(source.offset(edit.location), source.offset(edit.end_location), edit.content)
                   for edit in (finding.fix.edits if finding.fix else ())]
        new = [patch for patch in patches if patch not in _around(chosen, patch)]  # Several may add one import.
        if new and not any(patch.start <= other.end and other.start <= patch.end
                           for patch in new for other in _around(chosen, patch)):
            for patch in new:
                bisect.insort(chosen, patch, key=_place)
            applied.append(finding)
    parts, position = list[str](), 0
    for patch in chosen:
        parts += source.text[position:patch.start], patch.content
        position = patch.end
    return "".join([*parts, source.text[position:]]), applied


def _around(chosen: list[Patch], patch: Patch) -> list[Patch]:
    index = bisect.bisect_left(chosen, _place(patch), key=_place)
    return chosen[max(index - 1, 0):index + 2]


def _place(patch: Patch) -> tuple[int, int]:
    return patch.start, patch.end
