"""Where nodes stand in the text, found by printing them."""
from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

import libcst as cst
from libcst._nodes.internal import CodegenState

_INK = re.compile(r"[^\s\\]")
_INKED = re.compile(r"[^\s\\](?:.*[^\s\\])?", re.DOTALL)
_BLANK = " \t\f\r\n\\"


class Span(NamedTuple):
    start: int
    end: int


class Printout:
    """Of a module, or of one statement in it."""

    def __init__(self, node: cst.CSTNode, module: cst.Module, indents: Sequence[str], original: str) -> None:
        printer = _Printer(module, indents)
        node._codegen(printer)
        self.nodes, self._inner = printer.outer, printer.inner
        self._printed = "".join(printer.tokens)
        # One more, for the last line end, which is taken back if the file has none.
        self._token_starts = [0, *itertools.accumulate(map(len, [*printer.tokens, ""]))]
        self.find_in(original)

    def find_in(self, original: str) -> None:
        self._original, start = original, original.find(self._printed)
        self.start = start if start >= 0 and original.find(self._printed, start + 1) < 0 else None
        """None unless the original has this very text, and just once. Only a module has its spans then."""

    @property
    def extent(self) -> Span | None:
        return None if self.start is None else Span(self.start, self.start + len(self._printed))

    def span(self, node: cst.CSTNode, parentheses: bool) -> Span:
        first, last = self.nodes[node] if parentheses else self._inner.get(node) or self.nodes[node]
        ink = _INKED.search(self._printed, self._token_starts[first], self._token_starts[last])
        if ink is None:
            before = len(self._printed[:self._token_starts[first]].rstrip(_BLANK))
            offset = self._in_original(before - 1) + 1 if before else self.start or 0
            return Span(offset, offset)
        return Span(self._in_original(ink.start()), self._in_original(ink.end() - 1) + 1)

    def _in_original(self, offset: int) -> int:
        return self._moved[offset] if self.start is None else self.start + offset

    @functools.cached_property
    def _moved(self) -> dict[int, int]:
        """LibCST does not print all white space back as it was. Every other character keeps its order."""
        pairs = zip(_INK.finditer(self._printed), _INK.finditer(self._original))
        return {printed.start(): original.start() for printed, original in pairs}


class _Printer(CodegenState):
    """Records the tokens that each node prints. This takes an eighth of the time of `PositionProvider`."""

    def __init__(self, module: cst.Module, indents: Sequence[str]) -> None:
        super().__init__(module.default_indent, module.default_newline, indent_tokens=list(indents))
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
