"""A parsed file, and where each of its nodes stands in the text."""
from __future__ import annotations

import bisect
import functools
import itertools
from collections.abc import Iterator, Sequence

import libcst as cst

from tf_lint.source.parser import parse
from tf_lint.source.printing import Printout, Span
from tf_lint.source.text import Source

__all__ = ["Span", "Tree"]


class Tree:
    """Positions cost about as much as the parse, so only the statements that are asked about get them."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._parsed_text, self.module, self._made = parse(source)
        self._printouts: dict[cst.CSTNode, Printout] = {}

    def __contains__(self, node: object) -> bool:
        return node in self._serials

    def span(self, node: cst.CSTNode, parentheses: bool = False) -> Span:
        """From the node's first character to its last, by default without the parentheses around it."""
        return self._printout_with(node).span(node, parentheses)

    def text(self, node: cst.CSTNode) -> str:
        start, end = self.span(node, parentheses=True)
        return self.source.text[start:end]

    def contains(self, outer: cst.CSTNode, inner: cst.CSTNode) -> bool:
        if inner not in self:
            return False
        return self.span(outer).start <= self.span(inner).start and self.span(inner).end <= self.span(outer).end

    def has_comment(self, span: Span) -> bool:
        starts = self._comment_starts if self.source.text.find("#", *span) >= 0 else []
        return bisect.bisect_left(starts, span.start) != bisect.bisect_left(starts, span.end)

    def statements_up_to(self, node: cst.CSTNode) -> Sequence[cst.SimpleStatementLine | cst.BaseCompoundStatement]:
        """The module's, with the one that holds the node as the last."""
        body = self.module.body
        return body[:bisect.bisect_left(body, self._serials.get(node, -1), key=self._serials.__getitem__) + 1]

    @functools.cached_property
    def _serials(self) -> dict[object, int]:
        """A node is made after all of its parts, and before anything of a later statement."""
        return dict(zip(self._made, itertools.count()))

    def _printout_with(self, node: cst.CSTNode) -> Printout:
        for statement, indents in self._sections_around(self._serials.get(node, len(self._made))):
            printout = self._printout(statement, indents)
            if printout.start is not None and node in printout.nodes:
                return printout
        return self._printout(self.module, ())

    def _sections_around(self, serial: int) -> Iterator[tuple[cst.CSTNode, Sequence[str]]]:
        """The member of a class, and then the statement of the module, each with its indents."""
        outer = self._first_after(self.module.body, serial)
        if isinstance(outer, cst.ClassDef) and isinstance(outer.body, cst.IndentedBlock):
            member = self._first_after(outer.body.body, serial)
            yield from [(member, [outer.body.indent or self.module.default_indent])] if member else ()
        yield from [(outer, ())] if outer else ()

    def _first_after(self, statements: Sequence[cst.CSTNode], serial: int) -> cst.CSTNode | None:
        index = bisect.bisect_left(statements, serial, key=self._serials.__getitem__)
        return statements[index] if index < len(statements) else None

    def _printout(self, node: cst.CSTNode, indents: Sequence[str]) -> Printout:
        if node not in self._printouts:
            # A last statement is printed with a line end, and must still be found.
            ending = self.module.default_newline * (not self.module.has_trailing_newline)
            self._printouts[node] = Printout(node, self.module, indents, self._parsed_text + ending)
        return self._printouts[node]

    @functools.cached_property
    def _comment_starts(self) -> list[int]:
        whole = self._printout(self.module, ())
        return sorted(whole.span(node, False).start for node in whole.nodes if type(node) is cst.Comment)
