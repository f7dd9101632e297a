"""A parsed file, and where each of its nodes stands in the text."""
from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import libcst as cst
from libcst._nodes.internal import CodegenState

from tf_lint.source.problems import InvalidSyntax
from tf_lint.source.syntax import syntax_error
from tf_lint.source.text import Source

# Valid Python that LibCST rejects, each with a stand-in of the same length.
_STAND_INS = (
    (re.compile(r"(?m)^([ \t]*)\\(?=\r?$)"), r"\1 "),
    (re.compile(r"(?m)^([ \t]*)\((\w+)\)(?=[ \t]*:)"), r"\1\2  "),
)
_INK = re.compile(r"[^\s\\]")
_RUN = re.compile(r"[^\s\\]+")


class Span(NamedTuple):
    start: int
    end: int


class Tree:
    """Positions cost a pass over the whole tree, so they are found when one is first asked for."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._parsed_text, self.module = _parse(source)

    def __contains__(self, node: object) -> bool:
        return node in self._printer.outer

    def span(self, node: cst.CSTNode, parentheses: bool = False) -> Span:
        """From the node's first character to its last, by default without the parentheses around it."""
        printer = self._printer
        first, last = printer.outer[node] if parentheses else printer.inner.get(node) or printer.outer[node]
        start, end = self._ink_before_token[first], self._ink_before_token[last]
        if start == end:
            offset = self._ink[start - 1] + 1 if start else 0
            return Span(offset, offset)
        return Span(self._ink[start], self._ink[end - 1] + 1)

    def text(self, node: cst.CSTNode) -> str:
        start, end = self.span(node, parentheses=True)
        return self.source.text[start:end]

    def contains(self, outer: cst.CSTNode, inner: cst.CSTNode) -> bool:
        if inner not in self:
            return False
        return self.span(outer).start <= self.span(inner).start and self.span(inner).end <= self.span(outer).end

    def has_comment(self, span: Span) -> bool:
        starts = self._comment_starts
        return bisect.bisect_left(starts, span.start) != bisect.bisect_left(starts, span.end)

    @functools.cached_property
    def _printer(self) -> _Printer:
        printer = _Printer(self.module)
        self.module._codegen(printer)
        return printer

    # LibCST does not print all white space back as it was. Every other character keeps its order,
    # so the nth such character of the printed tree is the nth of the file.
    @functools.cached_property
    def _ink(self) -> list[int]:
        return list(itertools.chain.from_iterable(range(*run.span()) for run in _RUN.finditer(self._parsed_text)))

    @functools.cached_property
    def _ink_before_token(self) -> list[int]:
        ink_in = functools.cache(lambda token: len(_INK.findall(token)))
        return [0, *itertools.accumulate(map(ink_in, [*self._printer.tokens, ""]))]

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


# The commonest nodes, whose own validation can find nothing that the parser lets through.
_ALWAYS_VALID = (
    cst.SimpleWhitespace, cst.ParenthesizedWhitespace, cst.TrailingWhitespace, cst.Newline, cst.EmptyLine, cst.Comment,
    cst.Name, cst.Attribute, cst.Dot, cst.Comma, cst.AssignEqual, cst.Arg, cst.SimpleString, cst.Integer, cst.Float,
    cst.Element, cst.SimpleStatementLine, cst.BinaryOperation, cst.Assign, cst.AssignTarget, cst.Param)


@contextmanager
def _without_needless_validation() -> Iterator[None]:
    """It takes a sixth of the time of a parse, and LibCST has no switch for it."""
    kinds = [kind for kind in _ALWAYS_VALID if "__post_init__" not in vars(kind)]
    for kind in kinds:
        setattr(kind, "__post_init__", tuple)  # The cheapest thing to call.
    try:
        yield
    finally:
        for kind in kinds:
            delattr(kind, "__post_init__")


# Nodes that nobody asks the position of. A file has few different ones, and they are half of all its nodes.
_SHARED = ("SimpleWhitespace", "Newline", "TrailingWhitespace", "EmptyLine", "Dot", "AssignEqual")


@contextmanager
def _sharing_equal_nodes() -> Iterator[None]:
    """The native parser looks each class up in the package, every time that it makes a node."""
    kinds = {name: getattr(cst, name) for name in _SHARED}
    vars(cst).update({name: functools.cache(kind) for name, kind in kinds.items()})
    try:
        yield
    finally:
        vars(cst).update(kinds)


def _parse(source: Source) -> tuple[str, cst.Module]:
    text = re.sub(r"\r(?!\n)", "\n", source.text)
    try:
        with _without_needless_validation(), _sharing_equal_nodes():
            return text, cst.parse_module(text)
    except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, SyntaxError, ValueError) as error:
        cause = str(getattr(error, "message", error))
    problem = syntax_error(source)
    if problem is not None:
        raise problem
    for pattern, stand_in in _STAND_INS:
        text = pattern.sub(stand_in, text)
    try:
        return text, cst.parse_module(text)
    except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, SyntaxError, ValueError):
        raise InvalidSyntax(f"Python accepts this file, but LibCST cannot parse it: {cause}") from None
