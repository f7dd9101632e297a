"""The place of a fault, as a rule's fix sees it."""
from __future__ import annotations

import libcst as cst

from tf_lint.analysis.facts import Fault
from tf_lint.api.table import Table
from tf_lint.fixes.arguments import Call, method_to_function
from tf_lint.fixes.names import Names
from tf_lint.fixes.patches import Patch, Withheld
from tf_lint.source.tree import Tree


class Site:
    def __init__(self, tree: Tree, table: Table, fault: Fault) -> None:
        self.tree = tree
        self.table = table
        self.fault = fault
        self.names = Names(tree, table, fault.names, fault.visit.node)

    def call(self) -> Call:
        """The call that fails, provided that the library receives its arguments as they are written."""
        visit = self.fault.visit
        if visit.call is None or visit.api is None or self.fault.violation.api not in (None, visit.api):
            raise Withheld
        entries = self.table.entries(visit.api)
        if not entries or entries[-1].signature is None:
            raise Withheld
        return Call(self.tree, visit.call, entries[-1].signature)

    def member_to_function(self, function: str, called: bool) -> list[Patch]:
        """Hand the object whose member fails to a function instead."""
        node, call = self.fault.visit.node, self.fault.visit.call
        if not isinstance(node, cst.Attribute) or called and call is None:
            raise Withheld
        return method_to_function(self.tree, node, call if called else None, self.names.spell(function))
