"""Spelling a library's names as the file does, with an import where it has none."""
from __future__ import annotations

from collections.abc import Mapping

import libcst as cst

from tf_lint.api.table import Table
from tf_lint.fixes.patches import Patch, Withheld
from tf_lint.source.tree import Tree
from tf_lint.values.base import Value
from tf_lint.values.callables import Symbol
from tf_lint.values.containers import Dict, List, NamedTupleClass, Seq, Tuple, members
from tf_lint.values.dtypes import DType

_PACKAGES = {"tf": "tensorflow", "np": "numpy"}


class Names:
    def __init__(self, tree: Tree, table: Table, scope: Mapping[str, Value], place: cst.CSTNode) -> None:
        self.tree = tree
        self.table = table
        self.scope = scope
        self.place = place
        self.imports: set[Patch] = set()
        """What the names that were handed out need."""

    def spell(self, path: str) -> str:
        """A dotted name that starts with `tf`, the version 2 namespace, or with `np`."""
        root, *parts = path.split(".")
        symbols = {name: value.name for name, value in self.scope.items() if type(value) is Symbol}
        if root == "np":
            found = [".".join((name, *parts)) for name, symbol in symbols.items() if symbol == root]
        else:
            found = self._routes(symbols, path)
        return found[0] if found else ".".join((self._import(root), *parts))

    def _routes(self, symbols: Mapping[str, str], path: str) -> list[str]:
        target, parts = self.table.resolve(path), path.split(".")[1:]
        if target is None:
            raise Withheld
        routes = []
        for name, symbol in symbols.items():
            for skipped in range(len(parts) + 1) if not symbol.startswith("tf.python") else ():
                reached: str | None = symbol
                for part in parts[skipped:]:
                    reached = reached and self.table.member(reached, part)
                if reached == target:
                    # On version 1, only the long way through `compat.v1` will still work after an upgrade.
                    length = skipped if self.table.release.major == 1 else -skipped
                    routes.append((symbol not in ("tf", "tf.compat.v1"), length, ".".join((name, *parts[skipped:]))))
        return [route for *_, route in sorted(routes)]

    def _import(self, alias: str) -> str:
        package = _PACKAGES[alias]
        start = self.tree.span(self.place).start
        before = [line for line in self.tree.module.body if self.tree.span(line).start <= start]
        imports = [part for line in before[:-1] if isinstance(line, cst.SimpleStatementLine) for part in line.body
                   if isinstance(part, (cst.Import, cst.ImportFrom))]
        starred = any(isinstance(statement.names, cst.ImportStar) for statement in imports)
        name = next((name for name in (alias, package, "_" + alias)[starred:] if name not in self.scope), None)
        if name is None:
            raise Withheld
        source = self.tree.source
        if imports:  # After the others, since the program may set the environment up before them.
            row = source.location(self.tree.span(_line_of(before, imports[-1])).end).row + 1
        else:
            documented = self.tree.module.get_docstring() is not None and len(before) > 1
            first = before[documented]
            decorated = getattr(first, "decorators", None)
            row = source.location(self.tree.span(decorated[0] if decorated else first).start).row
        offset = source.row_starts[row - 1]
        self.imports.add(Patch(offset, offset, f"import {package}{f' as {name}' * (name != package)}{source.newline}"))
        return name

    def write_dtypes(self, structure: Value) -> str:
        """Source for a structure of dtypes."""
        if isinstance(structure, DType) and structure.name:
            return self.spell("tf." + structure.name)
        if isinstance(structure, Dict) and all(isinstance(key, (str, int)) for key in structure.entries.known):
            entries = structure.entries.known.items()
            return "{" + ", ".join(f"{_literal(key)}: {self.write_dtypes(item)}" for key, item in entries) + "}"
        if not isinstance(structure, Seq) or not isinstance(structure.items, tuple):
            raise Withheld
        items = ", ".join(map(self.write_dtypes, members(structure.items)))
        if isinstance(structure, Tuple) and structure.kind is not None:
            return f"{self._name_of(structure.kind)}({items})"
        return f"[{items}]" if isinstance(structure, List) else f"({items}{',' * (len(structure.items) == 1)})"

    def _name_of(self, kind: NamedTupleClass) -> str:
        for name, value in self.scope.items():
            if value is kind:
                return name
        raise Withheld


def _line_of(lines: list[cst.SimpleStatementLine | cst.BaseCompoundStatement], statement: cst.CSTNode) -> cst.CSTNode:
    return next(line for line in lines if isinstance(line, cst.SimpleStatementLine) and statement in line.body)


def _literal(key: object) -> str:
    text = ascii(key)
    return f'"{text[1:-1]}"' if text.startswith("'") and '"' not in text else text
