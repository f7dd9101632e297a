"""A parsed file, and where each of its nodes stands in the text."""
from __future__ import annotations

import bisect
import functools
import itertools
import re
from typing import NamedTuple

import libcst as cst
from libcst._nodes.internal import CodegenState

from tf_lint.source.parser import parse
from tf_lint.source.text import Source

_INK = re.compile(r"[^\s\\]")
_INKED = re.compile(r"[^\s\\](?:.*[^\s\\])?", re.DOTALL)
_BLANK = " \t\f\r\n\\"


class Span(NamedTuple):
    start: int
    end: int


class Tree:
    """Positions cost a pass over the whole tree, so they are found when one is first asked for."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._parsed_text, self.module = parse(source)

    def __contains__(self, node: object) -> bool:
        return node in self._printer.outer

    def span(self, node: cst.CSTNode, parentheses: bool = False) -> Span:
        """From the node's first character to its last, by default without the parentheses around it."""
        printer = self._printer
        first, last = printer.outer[node] if parentheses else printer.inner.get(node) or printer.outer[node]
        ink = _INKED.search(self._printed, self._token_starts[first], self._token_starts[last])
        if ink is None:
            before = len(self._printed[:self._token_starts[first]].rstrip(_BLANK))
            offset = self._in_file(before - 1) + 1 if before else 0
            return Span(offset, offset)
        return Span(self._in_file(ink.start()), self._in_file(ink.end() - 1) + 1)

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

    @functools.cached_property
    def _printer(self) -> _Printer:
        printer = _Printer(self.module)
        self.module._codegen(printer)
        return printer

    @functools.cached_property
    def _printed(self) -> str:
        return "".join(self._printer.tokens)

    @functools.cached_property
    def _token_starts(self) -> list[int]:
        """With one more, for the last line end, which is taken back if the file has none."""
        return [0, *itertools.accumulate(map(len, [*self._printer.tokens, ""]))]

    def _in_file(self, offset: int) -> int:
        return offset if self._moved is None else self._moved[offset]

    @functools.cached_property
    def _moved(self) -> dict[int, int] | None:
        """LibCST does not print all white space back as it was. Every other character keeps its order."""
        if self._printed == self._parsed_text:
            return None
        pairs = zip(_INK.finditer(self._printed), _INK.finditer(self._parsed_text))
        return {printed.start(): original.start() for printed, original in pairs}

    @functools.cached_property
    def _comment_starts(self) -> list[int]:
        return sorted(self.span(node).start for node in self._printer.outer if type(node) is cst.Comment)


class _Printer(CodegenState):
    """Records the tokens that each node prints. This takes an eighth of the time of `PositionProvider`."""

    def __init__(self, module: cst.Module) -> None:
        super().__init__(module.default_indent, module.default_newline)
        self.outer: dict[cst.CSTNode, tuple[int, int]] = {}
        self.inner: dict[cst.CSTNode, tuple[int, int]] = {}
        self._starts: list[int] = []
        self._entered: list[tuple[cst.CSTNode, int]] = []

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._starts.append(len(self.tokens))

    def after_codegen(self, node: cst.CSTNode) -> None:
        start = self._starts.pop()
        if type(node) is not cst.SimpleWhitespace:
            self.outer[node] = start, len(self.tokens)

    def record_syntactic_position(  # type: ignore[override]
        self, node: cst.CSTNode, *, start_node: cst.CSTNode | None = None, end_node: cst.CSTNode | None = None,
    ) -> _Printer:
        """It is its own context manager, which is several times as fast as a generator."""
        self._entered.append((node, len(self.tokens)))
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        node, start = self._entered.pop()
        self.inner[node] = start, len(self.tokens)
