"""The place of a fault, as a rule's fix sees it."""
from __future__ import annotations

from collections.abc import Mapping, Sequence

import libcst as cst

from tf_lint.analysis.facts import Fault, Visit
from tf_lint.api.table import Table
from tf_lint.fixes import remedies
from tf_lint.fixes.arguments import Call, method_to_function
from tf_lint.fixes.expressions import Expression
from tf_lint.fixes.names import Names
from tf_lint.fixes.patches import Patch, Repair, Withheld
from tf_lint.source.tree import Tree


class Site:
    def __init__(self, tree: Tree, table: Table, fault: Fault, visits: Mapping[cst.CSTNode, Sequence[Visit]]) -> None:
        self.tree = tree
        self.table = table
        self.fault = fault
        self.visits = visits
        self.names = Names(tree, table, fault.names, fault.visit.node)

    def remedy(self) -> Repair | None:
        """The repair that the model proposes."""
        return remedies.write(self.fault.violation.remedy, self)

    def call(self) -> Call:
        """The call that fails, provided that the library receives its arguments as they are written."""
        if self.fault.violation.api not in (None, self.fault.visit.api):
            raise Withheld
        return self._call_of(self.fault.visit)

    def call_at(self, origin: object) -> Call:
        """The call that made a value, provided that it made no other."""
        visits = self.visits.get(origin, ()) if isinstance(origin, cst.CSTNode) and origin in self.tree else ()
        if not visits or len(visits) > len(self.visits[self.fault.visit.node]):
            raise Withheld
        return self._call_of(visits[0])

    def _call_of(self, visit: Visit) -> Call:
        entries = self.table.entries(visit.api) if visit.api else ()
        if visit.call is None or not entries or entries[-1].signature is None:
            raise Withheld
        return Call(self.tree, visit.call, entries[-1].signature)

    def operand(self) -> Expression:
        """The part of the failing call or operation that the remedy is about."""
        node = self.fault.visit.node
        if self.fault.operand is None:
            raise Withheld
        for index, count in self.fault.operand:
            parts = _parts_of(node, is_whole=node is self.fault.visit.node)
            if len(parts) != count:
                raise Withheld
            node = part = parts[index]
        return Expression(self.tree, part)

    def member_to_function(self, function: str, called: bool) -> list[Patch]:
        """Hand the object whose member fails to a function instead."""
        node, call = self.fault.visit.node, self.fault.visit.call
        if not isinstance(node, cst.Attribute) or called and call is None:
            raise Withheld
        return method_to_function(self.tree, node, call if called else None, self.names.spell(function))


def _parts_of(node: cst.CSTNode, is_whole: bool) -> list[cst.BaseExpression]:
    if is_whole and isinstance(node, cst.BinaryOperation):
        return [node.left, node.right]
    if is_whole and isinstance(node, cst.Call):
        return [argument.value for argument in node.args]
    if isinstance(node, (cst.List, cst.Tuple, cst.Dict)):
        return [element.value for element in node.elements if type(element) in (cst.Element, cst.DictElement)]
    return []
