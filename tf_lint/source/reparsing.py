"""After an edit, only the statements that it touched are parsed again. The tree is the one that a whole parse gives."""
from __future__ import annotations

import bisect
import re
from collections.abc import Sequence
from typing import NamedTuple

import libcst as cst

from tf_lint.source.parser import Parsed, parse
from tf_lint.source.printing import Span
from tf_lint.source.problems import InvalidSyntax
from tf_lint.source.text import Source
from tf_lint.source.tree import Tree

_ROWS_WITHOUT_CODE = r"(?:[ \t\f]*(?:#[^\r\n]*)?\r?\n)*"


class _NeedsWholeParse(Exception):
    pass


class _Section(NamedTuple):
    """A statement of the module, or of a class in it."""

    statement: cst.CSTNode
    owner: cst.ClassDef | None = None
    indent: str = ""


def reparse(earlier: Tree, source: Source) -> Tree | None:
    """None where the edit may change how the text around it is read."""
    try:
        return Tree(source, _reparse(earlier, source.text), earlier)
    except (_NeedsWholeParse, InvalidSyntax):
        return None


def _reparse(earlier: Tree, text: str) -> Parsed:
    old = earlier.parsed
    _require(old.text == earlier.source.text and old.module.has_trailing_newline)
    touched = _sections_over(earlier, _edited_span(old.text, text))
    (first, owner, indent), last = touched[0], touched[-1].statement
    start, end = _span(earlier, touched[0]).start, _span(earlier, touched[-1]).end + len(text) - len(old.text)
    piece = _Piece(text[start:end], indent, old.module)
    _require(not _may_end_a_block(indent, text, start))
    _require(not _may_end_a_block("" if piece.statements else indent, text, end))

    nodes = old.nodes.copy()
    gone = slice(min(earlier.serials.get(node, len(nodes)) for node in earlier.printout(first, [indent]).nodes),
                 earlier.serials[last] + 1)
    if owner is None:
        body = _replaced(old.module.body, first, last, piece.statements)
        nodes[gone] = piece.nodes_of_statements
    else:
        members = _replaced(owner.body.body, first, last, piece.members)
        ends_the_class = last is owner.body.body[-1] and not getattr(owner.body, "footer", ())
        _require(bool(piece.members) and (ends_the_class or not piece.statements))
        block = nodes[earlier.serials[owner.body]] = owner.body.with_changes(body=members)
        cls, place = owner.with_changes(body=block), earlier.serials[owner]
        body = _replaced(old.module.body, owner, owner, [cls, *piece.statements])
        nodes[place:place + 1] = [cls, *piece.nodes_of_statements]
        nodes[gone] = piece.nodes_of_members
    nodes[-1] = module = old.module.with_changes(body=body)
    return Parsed(text, module, nodes)


class _Piece:
    """The new text of some sections, parsed behind a stub that stands for what comes before them."""

    def __init__(self, text: str, indent: str, whole: cst.Module) -> None:
        padded = ("class _:" + whole.default_newline) * bool(indent) + f"{indent}pass{whole.default_newline}{text}"
        parsed_text, module, nodes = parse(Source(padded, ""))
        stub, *self.statements = module.body
        _require(parsed_text == padded and text.endswith("\n") and not module.footer)
        _require(module.default_indent == whole.default_indent or cst.IndentedBlock not in map(type, nodes))
        self.nodes_of_statements = nodes[nodes.index(stub) + 1:-1]
        self.members: Sequence[cst.CSTNode] = ()
        self.nodes_of_members: list[cst.CSTNode] = []
        if isinstance(stub, cst.ClassDef) and isinstance(stub.body, cst.IndentedBlock):
            _require(not stub.body.footer)
            before, *self.members = stub.body.body
            self.nodes_of_members = nodes[nodes.index(before) + 1:nodes.index(stub.body.body[-1]) + 1]


def _require(condition: bool) -> None:
    if not condition:
        raise _NeedsWholeParse


def _edited_span(old: str, new: str) -> Span:
    """In the old text."""
    shorter = min(len(old), len(new))
    head = bisect.bisect(range(shorter), False, key=lambda index: old[:index + 1] != new[:index + 1])
    tail = bisect.bisect(range(shorter - head), False, key=lambda index: old[-index - 1:] != new[-index - 1:])
    return Span(head, len(old) - tail)


def _sections_over(tree: Tree, edit: Span) -> list[_Section]:
    sections: list[_Section] = []
    for statement in tree.module.body:
        if isinstance(statement, cst.ClassDef) and isinstance(statement.body, cst.IndentedBlock):
            indent = statement.body.indent or tree.module.default_indent
            sections += (_Section(member, statement, indent) for member in statement.body.body)
        else:
            sections.append(_Section(statement))

    def start_from(index: int) -> int:
        """A section whose text stands twice in the file has no known place. The next one answers for it."""
        return next((span.start for one in sections[index:] if (span := _extent(tree, one))), edit.end)

    first, last = (bisect.bisect_left(range(len(sections)), offset, key=start_from) for offset in edit)
    touched = sections[first - 1:last] if first else []
    _require(len({one.owner for one in touched}) == 1 and edit.end <= _span(tree, touched[-1]).end)
    return touched


def _extent(tree: Tree, section: _Section) -> Span | None:
    """With the comments and empty rows that belong to it."""
    return tree.printout(section.statement, [section.indent]).extent


def _span(tree: Tree, section: _Section) -> Span:
    extent = _extent(tree, section)
    if extent is None:
        raise _NeedsWholeParse
    return extent


def _may_end_a_block(indent: str, text: str, offset: int) -> bool:
    """Whether rows without code follow that are indented deeper. LibCST gives those to the block above."""
    return re.compile(rf"{_ROWS_WITHOUT_CODE}(?:{indent}[ \t]+[#\r\n]|[ \t\f]*\\)").match(text, offset) is not None


def _replaced(body: Sequence[cst.CSTNode], first: cst.CSTNode, last: cst.CSTNode,
              new: Sequence[cst.CSTNode]) -> tuple[cst.CSTNode, ...]:
    return (*body[:body.index(first)], *new, *body[body.index(last) + 1:])
