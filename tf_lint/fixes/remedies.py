"""Writes the repairs that models propose."""
from __future__ import annotations

import re
from typing import TYPE_CHECKING

import libcst as cst

from tf_lint.fixes.patches import Patch, Repair, Withheld
from tf_lint.models.conversion import is_float
from tf_lint.models.remedies import AddBatchAxis, Cast, FloorDivision, Remedy, Respell, SetArgument
from tf_lint.source.tree import Span

if TYPE_CHECKING:
    from tf_lint.fixes.site import Site


def write(remedy: Remedy | None, site: Site) -> Repair | None:
    if isinstance(remedy, Cast):
        cast, dtype = site.names.spell("tf.cast"), site.names.spell("tf." + remedy.dtype)
        return Repair(f"cast it to {remedy.dtype}", site.operand().wrap(f"{cast}(", f", {dtype})"), False)
    if isinstance(remedy, AddBatchAxis):
        return Repair("add a batch axis with `[None]`", site.operand().append("[None]"), safe=False)
    if isinstance(remedy, SetArgument):
        patches = site.call_at(remedy.origin).set(remedy.parameter, remedy.text)
        return Repair(f"pass `{remedy.parameter}={remedy.text}`", patches, safe=False)
    if isinstance(remedy, FloorDivision):
        return _floor_division(remedy, site)
    return _respell(remedy, site) if isinstance(remedy, Respell) else None


def _floor_division(remedy: FloorDivision, site: Site) -> Repair:
    node = remedy.origin
    if not isinstance(node, cst.BinaryOperation) or not isinstance(node.operator, cst.Divide) or node not in site.tree:
        raise Withheld
    visits = site.visits.get(node, ())
    if not visits or any(map(is_float, (operand for visit in visits for operand in visit.operands))):
        raise Withheld  # `//` would give a float too.
    gap = site.tree.span(node.left, parentheses=True).end, site.tree.span(node.right, parentheses=True).start
    if site.tree.has_comment(Span(*gap)):
        raise Withheld
    slash = site.tree.source.text.index("/", *gap)
    # Elsewhere, the quotient may have other uses.
    safe = remedy.exact and site.tree.contains(site.fault.visit.node, node)
    return Repair("divide with `//`", [Patch(slash, slash + 1, "//")], safe)


def _respell(remedy: Respell, site: Site) -> Repair:
    node = remedy.origin.func if isinstance(remedy.origin, cst.Call) else remedy.origin
    if not isinstance(node, (cst.SimpleString, cst.Attribute)) or node not in site.tree:
        raise Withheld
    start, end = site.tree.span(node.attr if isinstance(node, cst.Attribute) else node)
    word = re.compile(rf"\b{remedy.old}\b").search(site.tree.source.text, start, end)
    if word is None:
        raise Withheld
    return Repair(f"use `{remedy.new}`", [Patch(*word.span(), remedy.new)], safe=False)
