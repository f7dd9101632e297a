"""What the analysis learnt of each row's tensors, and where it lost track of them."""
from __future__ import annotations

from tf_lint.analysis.facts import Facts, Loss
from tf_lint.source.tree import Tree

_MOST_VALUES = 3


def remarks(facts: Facts, tree: Tree) -> dict[int, list[str]]:
    """For each row that has any, the values that it assigns, then the faults and losses in it."""
    values: dict[tuple[int, int, str], dict[str, None]] = {}
    for assignment in facts.assignments:
        if assignment.description and assignment.target in tree:
            start = tree.span(assignment.target).start
            key = tree.source.location(start).row, start, " ".join(tree.text(assignment.target).split())
            values.setdefault(key, {})[assignment.description] = None
    rows: dict[int, list[str]] = {}
    for (row, _, name), seen in sorted(values.items()):
        shown = [*list(seen)[:_MOST_VALUES], *["..."] * (len(seen) > _MOST_VALUES)]
        rows.setdefault(row, []).append(f"{name}: {' | '.join(shown)}")
    notes = [*(Loss(fault.visit.node, "fails: " + fault.violation.message) for fault in facts.faults
               if fault.violation.raises and not fault.violation.concerns_api), *facts.losses]
    for node, text in dict.fromkeys(notes):
        if node in tree:
            rows.setdefault(tree.source.location(tree.span(node).start).row, []).append(text)
    return rows
