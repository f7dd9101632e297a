"""Turns the faults of an analysis into findings, each with the fix that suits every evaluation of its place."""
from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from tf_lint.analysis.facts import Facts, Fault, Visit
from tf_lint.findings import Edit, Finding, Fix, Location, Related
from tf_lint.fixes.patches import Repair, Withheld
from tf_lint.fixes.site import File, Site
from tf_lint.fixes.splicing import in_order
from tf_lint.models.violations import Note, Suspect
from tf_lint.rules.catalog import rule_for
from tf_lint.rules.rule import Rule
from tf_lint.settings import Settings

MAX_RELATED = 8
_MAX_CALLERS = 4


def report(facts: Facts, settings: Settings, with_fixes: bool = True) -> list[Finding]:
    groups: dict[tuple[object, type], list[Fault]] = {}
    for fault in facts.faults:
        violation = fault.violation
        rule = _rule_of(fault)
        if settings.enables(rule.code, rule.name):
            place = violation.cause.origin if violation.cause and not fault.elsewhere else fault.visit.node
            groups.setdefault((place, violation.topic()), []).append(fault)
    reporter = _Reporter(facts)
    findings = [reporter.finding(faults, with_fixes) for faults in groups.values()
                if not isinstance(faults[0].violation, Suspect) or reporter.always_happens(faults)]
    return sorted(findings, key=lambda finding: finding.sort_key)


def _rule_of(fault: Fault) -> Rule:
    return rule_for(type(fault.violation))


class _Reporter:
    def __init__(self, facts: Facts) -> None:
        tree = facts.tree
        self.trees = [tree, *facts.other_trees]
        self.visits = facts.visits
        self.tree = tree
        self.file = File(tree, facts)
        self.source = tree.source

    def always_happens(self, faults: Sequence[Fault]) -> bool:
        return {fault.visit for fault in faults}.issuperset(self.visits[faults[0].visit.node])

    def finding(self, faults: Sequence[Fault], with_fix: bool) -> Finding:
        fault = min(faults, key=lambda fault: _rule_of(fault).severity)  # An error before a warning.
        rule, violation = _rule_of(fault), fault.violation
        node, part = fault.visit.node, violation.place
        node = part if isinstance(part, cst.CSTNode) and self.tree.contains(node, part) else node
        start, end = map(self.source.location, self.tree.span(node))
        message = violation.message
        cause = violation.cause and self._location(violation.cause)
        if cause:
            message += f" on line {cause.row}"
        inner = [
            Note(place, "called from here" if index else "it raises here")
            for index, (_, place) in enumerate(fault.elsewhere)
        ]
        notes = [
            *filter(None, [violation.cause]),
            *inner[: _MAX_CALLERS - 1],
            *fault.callers[:_MAX_CALLERS],
            *violation.notes,
        ]
        related = tuple(dict.fromkeys(self._related(notes, node)))[:MAX_RELATED]
        fix = self._fix(faults, self.visits[fault.visit.node]) if with_fix else None
        return Finding(rule.code, rule.name, message, self.source.filename, start, end, violation.help, related,
                       fix, self.source.line(start.row))

    def _location(self, note: Note) -> Location | None:
        if not isinstance(note.origin, cst.CSTNode) or note.origin not in self.tree:
            return None
        return self.source.location(self.tree.span(note.origin).start)

    def _related(self, notes: Sequence[Note], place: cst.CSTNode) -> Iterator[Related]:
        for note in notes:
            origin = note.origin
            tree = (
                next((tree for tree in self.trees if origin in tree), None) if isinstance(origin, cst.CSTNode) else None
            )
            if tree is not None and isinstance(origin, cst.CSTNode) and origin is not place:
                yield Related(tree.source.filename, tree.source.location(tree.span(origin).start), note.text)

    def _fix(self, faults: Sequence[Fault], visits: Sequence[Visit]) -> Fix | None:
        by_visit = {fault.visit: fault for fault in faults}
        if not visits or not all(visit in by_visit for visit in visits):
            return None  # Some call of the function gets by as the code is.
        first, *others = (self._repair(by_visit[visit]) for visit in visits)
        if first is None or not all(other and other.patches == first.patches for other in others):
            return None
        safe = first.safe and all(other and other.safe for other in others)
        edits = tuple(Edit(self.source.location(start), self.source.location(end), content)
                      for start, end, content in first.patches)
        return Fix("safe" if safe else "unsafe", first.message, edits, first.caveat,
                   first.review and bool(first.caveat))

    def _repair(self, fault: Fault) -> Repair | None:
        fix, site = _rule_of(fault).fix, Site(self.file, fault)
        try:
            repair = fix(fault.violation, site) if fix else None
        except Withheld:
            return None
        if repair is None:
            return None
        # An import and an edit that start at one place stay in this order.
        patches = sorted(
            [*sorted(site.names.additions), *repair.patches], key=in_order
        )
        return repair._replace(patches=patches)
