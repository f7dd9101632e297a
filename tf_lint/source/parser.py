"""LibCST's parser, made faster.

Its native code spends four fifths of its time on making Python objects. For each node it imports `libcst`, looks the
class up there and calls it. So while it runs, `libcst` is a stand-in that makes the same nodes more cheaply.
"""
from __future__ import annotations

import dataclasses
import functools
import re
import sys
import types
from collections.abc import Callable
from typing import Any, NamedTuple

import libcst as cst
from libcst import native  # type: ignore[attr-defined]

from tf_lint.source.problems import InvalidSyntax
from tf_lint.source.syntax import syntax_error
from tf_lint.source.text import Source

_REFUSALS = (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, SyntaxError, ValueError)
# Valid Python that LibCST rejects, each with a stand-in of the same length.
_REJECTED: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    (re.compile(r"(?m)^([ \t]*)\f"), r"\1\n"),
    (re.compile(r"(?m)^(?<!\\\n)(?:\\\r?\n)*([ \t]+)(?:\\\r?\n[ \t]*)+"),
     lambda rows: f"\n{rows[1]}".rjust(len(rows[0]))),
    (re.compile(r"(?m)^\\(?=\r?$)"), " "),
    (re.compile(r"(?m)^([ \t]*)\((\w+)\)(?=[ \t]*:)"), r"\1\2  "),
)
# Only these have a validation that can find what the parser lets through. The others look at white space.
_MAY_BE_INVALID = frozenset(
    """
    AnnAssign ClassDef ConcatenatedString ExceptHandler ExceptStarHandler FormattedStringExpression ImportAlias
    ImportFrom Parameters Try TryStar
""".split()
)

# Nodes that nobody asks the position of. They are half of all, and few differ, so equal ones are made once.
_SHARED = frozenset(
    """
    SimpleWhitespace ParenthesizedWhitespace TrailingWhitespace Newline EmptyLine Dot Comma AssignEqual Colon
    LeftParen RightParen LeftSquareBracket RightSquareBracket
""".split()
)
_MOST_SHARED = 1_000

_made: list[cst.CSTNode] = []
"""The nodes of the running parse, as they are made."""


class Parsed(NamedTuple):
    text: str
    """What was parsed. Every character of it has its place in the source."""
    module: cst.Module
    nodes: list[cst.CSTNode]
    """In the order in which they were made, without those that are shared."""


def _maker(kind: Any) -> Callable[..., cst.CSTNode]:
    """A frozen dataclass sets each field through a call. This fills a twin that is not frozen, and recasts it."""
    kind.__hash__ = object.__hash__  # LibCST's own does the same in Python, and nodes are the keys of most tables.
    # Python looks for each keyword from the first parameter on, so those that are often left out come last.
    fields = sorted(dataclasses.fields(kind), key=lambda field: field.default in (None, cst.MaybeSentinel.DEFAULT))
    thawed = {name: getattr(object, name) for name in ("__init__", "__setattr__", "__delattr__")} | {"__slots__": ()}
    scope = {"kind": kind, "twin": type(kind.__name__, (kind,), thawed), "fields": fields, "note": _made.append}
    parameters = (f"{field.name}=fields[{index}].default" + "_factory()" * callable(field.default_factory)
                  for index, field in enumerate(fields))
    body = ["node = twin()", *(f"node.{field.name} = {field.name}" for field in fields), "node.__class__ = kind",
            *["node._validate()"] * (kind.__name__ in _MAY_BE_INVALID),
            *["note(node)"] * (kind.__name__ not in _SHARED), "return node"]
    exec(f"def make({', '.join(parameters)}): {'; '.join(body)}", scope)
    make: Callable[..., cst.CSTNode] = scope["make"]
    return make


def _stand_in_for_libcst() -> types.ModuleType:
    def first_use(name: str) -> object:
        found = getattr(cst, name)
        is_node = isinstance(found, type) and issubclass(found, cst.CSTNode)
        return vars(module).setdefault(name, _maker(found) if is_node else found)

    module = types.ModuleType(cst.__name__)
    vars(module).update({name: functools.cache(_maker(getattr(cst, name))) for name in _SHARED}, __getattr__=first_use)
    return module


_STAND_IN = _stand_in_for_libcst()
# An import from native code calls its caller's `__import__`, ignores the result, and reads `sys.modules`.
_parse_natively = types.FunctionType((lambda text: native.parse_module(text, None)).__code__, {
    "native": native, "__builtins__": {"__import__": "".format}})


def _parse(text: str) -> Parsed:
    sys.modules[cst.__name__] = _STAND_IN
    try:
        return Parsed(text, _parse_natively(text), _made.copy())
    finally:
        sys.modules[cst.__name__] = cst
        _made.clear()
        for make in (getattr(_STAND_IN, name) for name in _SHARED):
            if make.cache_info().currsize > _MOST_SHARED:
                make.cache_clear()


def parse(source: Source) -> Parsed:
    """Raises InvalidSyntax. Only one may run at a time."""
    text = re.sub(r"\r(?!\n)", "\n", source.text)
    try:
        return _parse(text)
    except _REFUSALS as error:
        cause = str(getattr(error, "message", error))
    problem = syntax_error(source)
    if problem is not None:
        raise problem
    for pattern, stand_in in _REJECTED:
        text = pattern.sub(stand_in, text)
    try:
        return _parse(text)
    except _REFUSALS:
        raise InvalidSyntax(f"Python accepts this file, but LibCST cannot parse it: {cause}") from None
