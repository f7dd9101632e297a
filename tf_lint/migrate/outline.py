"""What a plan needs to know of one file. It is read with `ast`, which is several times as fast as the evaluator.

Unlike the evaluator, it sees every name whether or not its line can run, so the report of what is left is complete.
"""
from __future__ import annotations

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tf_lint.models.releases.binding import Shape
from tf_lint.source.digest import joined

_ROOTS = {"tensorflow": "tf", "numpy": "np"}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp,
           ast.GeneratorExp)
_ASK_FOR_THE_RELEASE = frozenset({"AttributeError", "ImportError", "ModuleNotFoundError"})
_METRIC_KEY = re.compile(r"(?:val_)?(acc|accuracy|mse|mae|mape|mean_\w+_error)")

Position = tuple[int, int]
"""A row, and a column in bytes."""


class Reference(NamedTuple):
    """A dotted name that starts at an import, or a name that is imported."""

    path: str
    """Under `tf` or `np` for those libraries, and otherwise as it was imported."""
    alias: str
    """The part of the path that its first name stands for."""
    start: Position
    ends: tuple[Position, ...]
    """Where each of its names ends. Empty for an import."""
    call: Shape | None
    call_end: Position | None
    guarded: bool
    """Whether the program has asked which release it runs on."""
    at_top: bool
    """Whether it always runs when the module is imported."""


@dataclass
class Outline:
    references: list[Reference] = field(default_factory=list)
    imports: set[str] = field(default_factory=set)
    """Each name that may be a module which it imports."""
    aliases: dict[str, str] = field(default_factory=dict)
    """What the names at its top level stand for."""
    stars: list[str] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    """Its attributes, keywords and imported names, and `key NAME` for a metric that it looks up."""
    defined: set[str] = field(default_factory=set)
    patched: set[str] = field(default_factory=set)
    """The paths that it assigns to."""
    is_script: bool = False
    numpy_words: list[tuple[str, Position]] = field(default_factory=list)
    """Each `tostring` that is called, and the `False` of each `array(copy=False)`, with where it ends."""


def path_of(module: str) -> str:
    root, dot, rest = module.partition(".")
    return _ROOTS.get(root, root) + dot + rest


def module_of(statement: ast.ImportFrom) -> str:
    return "." * statement.level + (statement.module or "")


class _Scope:
    def __init__(self, parent: _Scope | None, is_class: bool = False) -> None:
        self.parent = parent
        self.is_class = is_class
        self.paths: dict[str, str] = {}
        self.others: set[str] = set()
        self.assigned: list[tuple[str, str, list[str]]] = []

    def find(self, name: str) -> str | None:
        """The path of an alias, "" for any other variable, and None for a name that is not bound."""
        scope: _Scope | None = self
        while scope is not None:
            if scope is self or not scope.is_class:
                if name in scope.paths or name in scope.others:
                    return scope.paths.get(name, "")
            scope = scope.parent
        return None


class _Use(NamedTuple):
    chain: list[ast.expr]
    scope: _Scope
    call: ast.Call | None
    guarded: bool
    at_top: bool


class _Reader:
    def __init__(self) -> None:
        self.outline = Outline()
        self.top = self.scope = _Scope(None)
        self.scopes = [self.top]
        self.uses: list[_Use] = []
        self.guarded = False
        self.at_top = True

    def walk(self, node: ast.AST, call: ast.Call | None = None) -> None:
        if isinstance(node, (ast.Name, ast.Attribute)):
            self._name(node, call)
        elif isinstance(node, ast.Constant):
            self._constant(node.value)
        elif isinstance(node, ast.Call):
            self._call(node)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            self._import(node)
        elif isinstance(node, _SCOPES):
            self._scope(node)
        elif isinstance(node, (ast.If, ast.IfExp, ast.Try)):
            self._branching(node)
        else:
            self._note(node)
            for child in ast.iter_child_nodes(node):
                self.walk(child)

    def _note(self, node: ast.AST) -> None:
        if isinstance(node, ast.arg):
            self.scope.others.add(node.arg)
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            root, *rest = _chain(node.value)
            if isinstance(root, ast.Name):
                self.scope.assigned.append((node.targets[0].id, root.id, _attributes(rest)))
        elif isinstance(node, ast.Subscript):
            self._metric_key(node.slice)

    def _constant(self, value: object) -> None:
        if not isinstance(value, str) or len(value) > 200:
            return
        if value == "TF_USE_LEGACY_KERAS":
            self.outline.words.add(value)
        self.outline.is_script |= value == "__main__"
        if "val_" in value or "{acc" in value:
            self.outline.words.update(
                f"key {name}" for name in re.findall(rf"(?:val_|\{{){_METRIC_KEY.pattern}\b", value)
            )

    def _metric_key(self, node: ast.expr) -> None:
        if (
            isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and (key := _METRIC_KEY.fullmatch(node.value))
        ):
            self.outline.words.add(f"key {key[1]}")

    def _name(self, node: ast.Name | ast.Attribute, call: ast.Call | None) -> None:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            self.scope.others.add(node.id)
            return
        chain = _chain(node)
        self.outline.words.update(_attributes(chain[1:]))
        if isinstance(chain[0], ast.Name):
            self.uses.append(_Use(chain, self.scope, call, self.guarded, self.at_top))
        else:
            self.walk(chain[0])

    def _call(self, node: ast.Call) -> None:
        self.walk(node.func, node)
        name = getattr(node.func, "attr", "")
        if name == "numpy":
            self.outline.words.add("numpy()")
        elif name == "tostring" and not node.args and not node.keywords:
            self.outline.numpy_words.append((name, _end(node.func)))
        for argument in node.args:
            if name == "get":
                self._metric_key(argument)
            self.walk(argument)
        for keyword in node.keywords:
            self.outline.words.add(keyword.arg or "")
            if keyword.arg == "monitor":
                self._metric_key(keyword.value)
            elif (name, keyword.arg, getattr(keyword.value, "value", None)) == ("array", "copy", False):
                self.outline.numpy_words.append(("False", _end(keyword.value)))
            self.walk(keyword.value)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        module = module_of(node) if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            name = module if alias.name == "*" else joined(module, alias.name)
            bound = alias.asname or alias.name.partition(".")[0]
            if name.partition(".")[0] in sys.stdlib_module_names:
                self.scope.others.add(bound)
                continue
            self.outline.imports.update(filter(None, (module, name)))
            self.outline.words.add(alias.name.rpartition(".")[2])
            if alias.name == "*":
                self.outline.stars.append(path_of(name))
            else:
                self.scope.paths.setdefault(bound, path_of(name if module or alias.asname else bound))
            self.outline.references.append(Reference(
                path_of(name), "", (alias.lineno, alias.col_offset), (), None, None, self.guarded, self.at_top))

    def _scope(self, node: ast.AST) -> None:
        name = getattr(node, "name", None)
        if name is not None:
            self.scope.others.add(name)
            self.outline.defined.add(name)
        outside = [*getattr(node, "decorator_list", ()), *getattr(node, "bases", ()),
                   *getattr(getattr(node, "args", None), "defaults", ())]
        for part in outside:
            self.walk(part)
        before = self.scope, self.at_top
        self.scope, self.at_top = _Scope(self.scope, isinstance(node, ast.ClassDef)), False
        self.scopes.append(self.scope)
        for child in ast.iter_child_nodes(node):
            for part in ast.iter_child_nodes(child) if isinstance(child, ast.arguments) else [child]:
                if not any(part is one for one in outside):
                    self.walk(part)
        self.scope, self.at_top = before

    def _branching(self, node: ast.If | ast.IfExp | ast.Try) -> None:
        before = self.guarded, self.at_top
        if isinstance(node, ast.Try):
            self.guarded |= any(map(_catches_missing_names, node.handlers)) or bool(node.handlers) and all(
                isinstance(statement, (ast.Import, ast.ImportFrom)) for statement in node.body)
            # Unless another handler follows, the last resort has to work.
            parts: list[ast.AST] = [*node.body, *node.orelse]
            for part in parts:
                self.walk(part)
            self.guarded, self.at_top = before[0], False
            parts = [*node.handlers, *node.finalbody]
        else:
            self.guarded |= self._asks_for_the_release(node.test)
            self.at_top, parts = False, list(ast.iter_child_nodes(node))
        for part in parts:
            self.walk(part)
        self.guarded, self.at_top = before

    def _asks_for_the_release(self, test: ast.expr) -> bool:
        for node in ast.walk(test):
            if isinstance(node, ast.Attribute) and node.attr in ("__version__", "VERSION"):
                return True
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "hasattr" and node.args:
                if self.scope.find(getattr(_chain(node.args[0])[0], "id", "")):
                    return True
        return False

    def finish(self) -> Outline:
        for scope in self.scopes:
            for name, root, attributes in scope.assigned:
                path = scope.find(root)
                if path and name != root and path.partition(".")[0] != "np":
                    scope.paths.setdefault(name, ".".join([path, *attributes]))
        self.outline.aliases = self.top.paths
        self.outline.references += (reference for use in self.uses for reference in self._references(use))
        return self.outline

    def _references(self, use: _Use) -> Iterator[Reference]:
        first, last = use.chain[0], use.chain[-1]
        name = getattr(first, "id", "")
        alias = use.scope.find(name)
        if alias is None and self.outline.stars and not hasattr(builtins, name):
            alias = f"*.{name}"
        if not alias:
            return
        path = ".".join([alias, *_attributes(use.chain[1:])])
        if isinstance(getattr(last, "ctx", None), ast.Store):
            self.outline.patched.add(path)
        call = use.call
        yield Reference(path, alias, (first.lineno, first.col_offset), tuple(map(_end, use.chain)),
                        _shape_of(call) if call else None, _end(call) if call else None, use.guarded, use.at_top)


def _shape_of(call: ast.Call) -> Shape:
    positional = sum(not isinstance(one, ast.Starred) for one in call.args)
    keywords = tuple(one.arg for one in call.keywords if one.arg)
    return Shape(positional, keywords, partial=positional + len(keywords) < len(call.args) + len(call.keywords))


def _chain(node: ast.expr) -> list[ast.expr]:
    """What a dotted name starts with, and then each longer part of it."""
    chain = [node]
    while isinstance(node, ast.Attribute):
        node = node.value
        chain.append(node)
    return chain[::-1]


def _attributes(nodes: list[ast.expr]) -> list[str]:
    return [node.attr for node in nodes if isinstance(node, ast.Attribute)]


def _end(node: ast.expr) -> Position:
    return node.end_lineno or 0, node.end_col_offset or 0


def _catches_missing_names(handler: ast.ExceptHandler) -> bool:
    return handler.type is not None and any(
        getattr(node, "id", "") in _ASK_FOR_THE_RELEASE for node in ast.walk(handler.type))


def outline_of(module: ast.Module) -> Outline:
    reader = _Reader()
    reader.walk(module)
    return reader.finish()
