"""A parsed file, and where each of its nodes stands in the text."""
from __future__ import annotations

import bisect
import copy
import functools
import itertools
from collections.abc import Iterator, Sequence

import libcst as cst

from tf_lint.source.parser import Parsed, parse
from tf_lint.source.printing import Printout, Span
from tf_lint.source.text import Source

__all__ = ["Span", "Tree"]


class Tree:
    """Positions cost about as much as the parse, so only the statements that are asked about get them."""

    def __init__(self, source: Source, parsed: Parsed | None = None, earlier: Tree | None = None) -> None:
        """What `earlier` has printed serves for the statements that the two have in common."""
        self.source = source
        self.parsed = parsed or parse(source)
        self.module = self.parsed.module
        # A last statement is printed with a line end, and must still be found.
        self._ended_text = self.parsed.text + self.module.default_newline * (not self.module.has_trailing_newline)
        self._printouts: dict[cst.CSTNode, Printout] = {}
        for node, printout in earlier._printouts.items() if earlier else ():
            if node in self:
                self._printouts[node] = copy.copy(printout)
                self._printouts[node].find_in(self._ended_text)

    def __contains__(self, node: object) -> bool:
        return node in self.serials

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
        return body[:bisect.bisect_left(body, self.serials.get(node, -1), key=self.serials.__getitem__) + 1]

    @functools.cached_property
    def serials(self) -> dict[object, int]:
        """A node is made after all of its parts, and before anything of a later statement."""
        return dict(zip(self.parsed.nodes, itertools.count()))

    def _printout_with(self, node: cst.CSTNode) -> Printout:
        serial = self.serials.get(node, len(self.parsed.nodes))
        for statement, indents in self._statements_around(serial, self.module.body, ()):
            printout = self.printout(statement, indents)
            if printout.start is not None and node in printout.nodes:
                return printout
        return self.printout(self.module, ())

    def _statements_around(
        self, serial: int, body: Sequence[cst.CSTNode], indents: Sequence[str]
    ) -> Iterator[tuple[cst.CSTNode, Sequence[str]]]:
        """Those that may hold the node, each with its indents. The innermost comes first."""
        index = bisect.bisect_left(body, serial, key=self.serials.__getitem__)
        for statement in body[index:index + 1]:
            block = getattr(statement, "body", None)
            if isinstance(block, cst.IndentedBlock):
                indent = block.indent or self.module.default_indent
                yield from self._statements_around(serial, block.body, [*indents, indent])
            yield statement, indents

    def printout(self, node: cst.CSTNode, indents: Sequence[str]) -> Printout:
        if node not in self._printouts:
            self._printouts[node] = Printout(node, self.module, indents, self._ended_text)
        return self._printouts[node]

    @functools.cached_property
    def _comment_starts(self) -> list[int]:
        whole = self.printout(self.module, ())
        return sorted(whole.span(node, False).start for node in whole.nodes if type(node) is cst.Comment)
