"""What one quick walk over the syntax tells about a module and each of its scopes."""
from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import libcst as cst

from tf_lint.api.signature import Signature

_CHILD_FIELDS = frozenset(
    """
    args annotation bases body cases cause comparator comparisons decorator decorators default elements elt exc
    expression finalbody for_in func guard handlers ifs inner_for_in item items iter key keywords kwonly_params kwds
    left lower msg orelse params parts pattern patterns posonly_params right slice star_arg star_kwarg step subject
    target targets test type upper value
""".split()
)
_LEAVES = (cst.Name, cst.SimpleString, cst.BaseNumber, cst.FormattedStringText, cst.Import, cst.ImportFrom)
_SILENT = frozenset({cst.Name, cst.Integer, cst.Float})
_PATHS = frozenset({cst.Name, cst.Attribute, cst.Subscript})
_PROBES = re.compile(r"(?i)version|hasattr|^_*(is_?)?(tf|keras)_?v?[123](_enabled)?$|(^|_)tf_?v?[12]_|_tf_?v?[12]$")


@functools.lru_cache(maxsize=65536)
def _is_probe(word: str) -> bool:
    lower = word.lower()  # The pattern is slow, and most words have none of its parts.
    may_match = "tf" in lower or "keras" in lower or "version" in lower or "hasattr" in lower
    return may_match and _PROBES.search(word) is not None


class _ChildFields(dict[type, tuple[str, ...]]):
    def __missing__(self, kind: Any) -> tuple[str, ...]:
        names = () if issubclass(kind, _LEAVES) else (item.name for item in dataclasses.fields(kind))
        return self.setdefault(kind, tuple(name for name in names if name in _CHILD_FIELDS))


_child_fields = _ChildFields()
_ABSENT = cst.MaybeSentinel.DEFAULT


def children(node: cst.CSTNode) -> list[cst.CSTNode]:
    """Without white space and punctuation, which makes this some forty times as fast as `CSTNode.visit`."""
    found: list[cst.CSTNode] = []
    for name in _child_fields[type(node)]:
        child = getattr(node, name)
        if type(child) is tuple or type(child) is list:
            found += child
        elif child is not None and child is not _ABSENT:
            found.append(child)
    return found


def descendants(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += children(node)


def last_name(node: cst.CSTNode) -> str:
    """`c` for `c`, `a.b.c` or `a.b.c(...)`."""
    if type(node) is cst.Call:
        node = node.func
    return node.attr.value if type(node) is cst.Attribute else node.value if type(node) is cst.Name else ""


def words_in(node: cst.CSTNode) -> set[str]:
    return {last_name(part) for part in descendants(node)}


def dotted_name(node: cst.BaseExpression | None) -> str:
    if type(node) is cst.Attribute:
        return f"{dotted_name(node.value)}.{node.attr.value}"
    return node.value if type(node) is cst.Name else ""


def _is_module_of_tensorflow(target: cst.CSTNode) -> bool:
    """`sys.modules["tensorflow"]`, or one of its kin."""
    return type(target) is cst.Subscript and last_name(target.value) == "modules" and any(
        type(part) is cst.SimpleString and part.raw_value.startswith(("tensorflow", "keras"))
        for part in descendants(target))


def captured_names(pattern: cst.CSTNode) -> list[cst.Name]:
    names = (getattr(node, "rest" if type(node) is cst.MatchMapping else "name", None) for node in descendants(pattern))
    return [name for name in names if type(name) is cst.Name]


@dataclass(eq=False, slots=True)
class ScopeSummary:
    bound: dict[str, cst.CSTNode] = field(default_factory=dict)
    """Each local name, with one place that binds it."""
    aliases: set[str] = field(default_factory=set)
    """The names that it assigns a dotted name to."""
    declared: dict[str, bool] = field(default_factory=dict)
    """The names that it declares `global` (True) or `nonlocal` (False)."""
    rebinds: set[str] = field(default_factory=set)
    """Outer names that it, or a scope within it, declares `global` or `nonlocal`."""
    touches: set[str] = field(default_factory=set)
    """Outer names whose values it may change, call or hand to other code."""
    parameters: Sequence[cst.Param] = ()
    annotations: Sequence[cst.CSTNode] = ()
    """Those of the result and of the parameters."""
    signature: Signature | None = None
    """Once it has been asked for."""
    is_generator: bool = False
    has_closures: bool = False
    has_loop_else: bool = False
    """AutoGraph gives up on a function with one."""


class TestSummary(NamedTuple):
    variables: list[tuple[str, str | None]]
    """The names in it, alone and with the attribute that is read."""
    probes_release: bool
    """Whether it may be asking which release runs, or what that has."""


class Summary:
    def __init__(self, module: cst.Module) -> None:
        self.scopes: dict[cst.CSTNode, ScopeSummary] = {}
        self.words: set[str] = set()
        """Every attribute and keyword that is named, and every name that is called or imported."""
        self.set_on_self: set[str] = set()
        self.set_on_others: set[str] = set()
        self.assigned_paths: set[str] = set()
        """The same, each with the dotted name that it is set on."""
        self.function_names: set[str] = set()
        self._definitions: dict[str, list[cst.CSTNode]] = {}
        self._answers: dict[str, bool] = {}
        self._tests: dict[cst.CSTNode, TestSummary] = {}
        self._scope = self.scopes[module] = ScopeSummary()
        self._walk_all(module.body)

    def probes_release(self, test: cst.CSTNode) -> bool:
        return self.test(test).probes_release

    def test(self, node: cst.CSTNode) -> TestSummary:
        if node not in self._tests:
            words = set()
            variables: list[tuple[str, str | None]] = []
            for part in descendants(node):
                if type(part) is cst.Name:
                    words.add(part.value)
                    variables.append((part.value, None))
                elif type(part) is cst.Attribute:
                    words.add(part.attr.value)
                    if type(part.value) is cst.Name:
                        variables.append((part.value.value, part.attr.value))
            probes = any(map(_is_probe, words)) or self._asks_anywhere and any(map(self._holds_an_answer, words))
            self._tests[node] = TestSummary(variables, probes)
        return self._tests[node]

    @functools.cached_property
    def _asks_anywhere(self) -> bool:
        return any(map(_is_probe, self.words))

    def _holds_an_answer(self, name: str) -> bool:
        """Whether the value of this variable or function comes from such a question."""
        if name not in self._answers:
            self._answers[name] = False  # For a definition that names itself.
            self._answers[name] = any(_is_probe(word) or self._holds_an_answer(word)
                                      for value in self._definitions.get(name, ()) for word in words_in(value))
        return self._answers[name]

    def _walk_all(self, nodes: Any) -> None:
        for node in nodes:
            kind = type(node)
            if kind not in _SILENT:
                if kind in _SPECIAL:
                    _SPECIAL[kind](self, node)
                else:
                    self._walk_all(children(node))

    def _bind(self, target: cst.CSTNode) -> None:
        if type(target) is cst.Name:
            self._scope.bound.setdefault(target.value, target)
        elif type(target) is cst.Attribute or type(target) is cst.Subscript:
            self._touch(target)
            if _is_module_of_tensorflow(target):
                self.words.add("import as tensorflow")
            if isinstance(target, cst.Attribute):
                (self.set_on_self if dotted_name(target.value) == "self" else self.set_on_others).add(target.attr.value)
                self.assigned_paths.add(dotted_name(target))
            self._walk_all((target,))
        else:
            for part in children(target):
                self._bind(part)

    def _touch(self, node: cst.CSTNode) -> str | None:
        """Gives the name that it starts with."""
        while type(node) is cst.Attribute or type(node) is cst.Subscript:
            node = node.value
        if type(node) is not cst.Name:
            return None
        self._scope.touches.add(node.value)
        return node.value

    def _attribute(self, node: cst.Attribute) -> None:
        while True:
            self.words.add("tensor.numpy" if node.attr.value == "numpy" else node.attr.value)
            if type(node.value) is not cst.Attribute:
                break
            node = node.value
        if type(node.value) is not cst.Name:
            self._walk_all((node.value,))

    def _line(self, node: cst.SimpleStatementLine | cst.IndentedBlock) -> None:
        self._walk_all(node.body)

    def _value(self, node: cst.Expr | cst.Index) -> None:
        self._walk_all((node.value,))

    def _operands(self, node: cst.BinaryOperation | cst.BooleanOperation | cst.ConcatenatedString) -> None:
        self._walk_all((node.left, node.right))

    def _subscript(self, node: cst.Subscript) -> None:
        self._walk_all([node.value, *[element.slice for element in node.slice]])

    def _sequence(self, node: cst.List | cst.Tuple) -> None:
        self._walk_all([element.value for element in node.elements])

    def _call(self, node: cst.Call) -> None:
        root = self._touch(node.func)
        if type(node.func) is cst.Name:
            self.words.add(node.func.value)
            if node.func.value == "setattr" and len(node.args) > 1 and type(node.args[1].value) is cst.SimpleString:
                self.set_on_others.add(node.args[1].value.raw_value)
                self.assigned_paths.add(f"{dotted_name(node.args[0].value)}.{node.args[1].value.raw_value}")
        arguments = []
        for argument in node.args:
            arguments.append(argument.value)
            if argument.keyword is not None:
                self.words.add(argument.keyword.value)
        if root not in ("tf", "np") or type(node.func) is not cst.Attribute:
            for value in arguments:
                if type(value) in _PATHS:
                    self._touch(value)
        self._walk_all((node.func, *arguments))

    def _assignment(self, node: cst.Assign) -> None:
        for target in node.targets:
            self._bind(target.target)
            if type(node.value) is cst.Attribute:
                self._scope.aliases.add(dotted_name(target.target))
            if type(node.value) not in (cst.Dict, cst.List):
                self._definitions.setdefault(last_name(target.target) or "=", []).append(node.value)
        self._walk_all((node.value,))

    def _with_target(self, node: cst.AugAssign | cst.AnnAssign | cst.NamedExpr | cst.For | cst.Del) -> None:
        self._bind(node.target)
        if type(node) is cst.AugAssign:
            self._touch(node.target)
        self._scope.has_loop_else |= getattr(node, "orelse", None) is not None
        self._walk_all(child for child in children(node) if child is not node.target)

    def _while(self, node: cst.While) -> None:
        self._scope.has_loop_else |= node.orelse is not None
        self._walk_all(children(node))

    def _with_alias(self, node: cst.WithItem | cst.ExceptHandler | cst.ExceptStarHandler) -> None:
        alias = node.asname if isinstance(node, cst.WithItem) else node.name
        if alias is not None:
            self._bind(alias.name)
        self._walk_all(children(node))

    def _match_case(self, node: cst.MatchCase) -> None:
        for name in captured_names(node.pattern):
            self._bind(name)
        self._walk_all(children(node))

    def _import(self, node: cst.Import | cst.ImportFrom) -> None:
        module = dotted_name(node.module) if type(node) is cst.ImportFrom else None
        for alias in () if isinstance(node.names, cst.ImportStar) else node.names:
            self.words.add(last_name(alias.name))
            package = (dotted_name(alias.name) if module is None else module).partition(".")[0]
            self.words.add("import keras" if package == "keras" else package)
            if module and ".compat.v1" in module:
                self.words.add("v1")
            name = last_name(alias.asname.name) if alias.asname else dotted_name(alias.name).partition(".")[0]
            self._scope.bound.setdefault(name, alias)

    def _declaration(self, node: cst.Global | cst.Nonlocal) -> None:
        names = {item.name.value for item in node.names}
        self._scope.rebinds |= names
        self._scope.declared |= dict.fromkeys(names, isinstance(node, cst.Global))

    def _yield(self, node: cst.Yield) -> None:
        self._scope.is_generator = True
        self._walk_all(children(node))

    def _definition(self, node: cst.FunctionDef | cst.Lambda | cst.ClassDef) -> None:
        outer, inner = self._scope, ScopeSummary()
        if type(node) is cst.FunctionDef or type(node) is cst.ClassDef:
            self._bind(node.name)
            self.function_names.add(node.name.value)
            self._walk_all(node.decorators)
        if isinstance(node, cst.ClassDef):
            self._walk_all((*node.bases, *node.keywords))
        else:
            inner.parameters = [parameter for parameter in children(node.params) if type(parameter) is cst.Param]
            inner.bound = {parameter.name.value: parameter.name for parameter in inner.parameters}
            self._walk_all([part for one in inner.parameters for part in (one.annotation, one.default) if part])
        self._scope = self.scopes[node] = inner
        if type(node) is cst.FunctionDef:
            inner.annotations = list(filter(None, [node.returns, *(one.annotation for one in inner.parameters)]))
            if len(node.body.body) <= 3:
                self._definitions.setdefault(node.name.value, []).append(node.body)
        self._walk_all((node.body,))
        self._scope = outer
        for name in inner.declared:
            inner.bound.pop(name, None)
        outer.has_closures = True
        outer.has_loop_else |= inner.has_loop_else
        outer.rebinds |= inner.rebinds
        outer.touches |= inner.touches - inner.bound.keys()

    def _string(self, node: cst.SimpleString) -> None:
        if node.value[1:-1] == "TF_USE_LEGACY_KERAS":
            self.words.add(node.value[1:-1])


_SPECIAL: dict[type, Callable[[Summary, Any], None]] = {
    cst.Attribute: Summary._attribute, cst.Call: Summary._call, cst.Assign: Summary._assignment,
    cst.While: Summary._while, cst.MatchCase: Summary._match_case, cst.Yield: Summary._yield,
    cst.List: Summary._sequence, cst.Tuple: Summary._sequence, cst.Subscript: Summary._subscript,
    cst.Expr: Summary._value, cst.Index: Summary._value,
    **dict.fromkeys((cst.BinaryOperation, cst.BooleanOperation, cst.ConcatenatedString), Summary._operands),
    cst.SimpleString: Summary._string, **dict.fromkeys((cst.SimpleStatementLine, cst.IndentedBlock), Summary._line),
    **dict.fromkeys((cst.AugAssign, cst.AnnAssign, cst.NamedExpr, cst.For, cst.Del), Summary._with_target),
    **dict.fromkeys((cst.WithItem, cst.ExceptHandler, cst.ExceptStarHandler), Summary._with_alias),
    **dict.fromkeys((cst.Import, cst.ImportFrom), Summary._import),
    **dict.fromkeys((cst.Global, cst.Nonlocal), Summary._declaration),
    **dict.fromkeys((cst.FunctionDef, cst.Lambda, cst.ClassDef), Summary._definition),
}
