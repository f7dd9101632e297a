"""Registers models, and calls them with arguments bound by the target release's own signatures."""
from __future__ import annotations

import functools
import importlib
import inspect
import pkgutil
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NewType, TypeVar

import tf_lint.models
from tf_lint.api.signature import BindError, Binding, Signature
from tf_lint.api.table import Table
from tf_lint.models.context import Context
from tf_lint.models.graphs import remember
from tf_lint.models.parameters import reader_for
from tf_lint.values.base import UNKNOWN, Unsure, Value, is_none
from tf_lint.values.callables import Arguments
from tf_lint.values.containers import require_small
from tf_lint.values.graphs import Needs
from tf_lint.values.tensors import Shaped, Tensor, same_values

F = TypeVar("F", bound=Callable[..., Value])

ApiName = NewType("ApiName", str)
"""A model's parameter with this annotation receives the name of the function that was called."""

Maker = Callable[[Context, "Model", str, dict[str, Value]], Value]

_GRAPH_OPERATIONS = ("tf.", "Variable.", "Layer.", "Loss.", "Network.", "Cell.", "inherited ")
_NEVER_MATTER = frozenset({"name"})
_OLD_KEYWORDS = {"reduction_indices": "axis", "keep_dims": "keepdims", "dim": "axis", "dimension": "axis",
                 "squeeze_dims": "axis"}


class _Parameter(NamedTuple):
    name: str
    read: Callable[[Value], Any]
    default: Any


@dataclass(eq=False)
class Model:
    function: Callable[..., Value]
    ignores: frozenset[str]
    renames: Mapping[str, str]
    version_1: bool
    keeps_dtype: bool
    keeps_values: bool
    needs: Needs
    on_mismatch: Callable[[Context, Arguments], None] | None
    makes: Maker | None

    def apply(self, ctx: Context, name: str, arguments: Arguments) -> Value:
        """Raises Unsure where the model does not cover the call, and BindError where TensorFlow rejects it."""
        if arguments.unresolved:
            raise Unsure
        require_small(*arguments.positional, *arguments.keywords.values())
        if ctx.defers and self.needs is not Needs.NO_GRAPH and name.startswith(_GRAPH_OPERATIONS):
            return remember(ctx, lambda given: self._apply(ctx, name, given), arguments, self.needs)
        return self._apply(ctx, name, arguments)

    def _apply(self, ctx: Context, name: str, arguments: Arguments) -> Value:
        binding = self._bind_to_release(ctx, name, arguments) if name.startswith("tf.") else self._bind(arguments)
        if self.makes is not None:
            return self.makes(ctx, self, name, binding.named)
        return self.run(ctx, name, binding.named | binding.extra_keywords, binding.extra)

    def run(self, ctx: Context, name: str, named: dict[str, Value], extra: Sequence[Value] = ()) -> Value:
        """Call the model with arguments that are already bound. It takes `named` apart."""
        layout = self._layout
        values = [_read(parameter, named) for parameter in layout.positional]
        keywords = {one.name: _read(one, named) for one in layout.keyword_only} if layout.keyword_only else {}
        if layout.signature.double_star:
            keywords |= named
        elif extra and layout.star is None or named and "*" not in self.ignores and any(
                key not in self.ignores and not is_none(value) for key, value in named.items()):
            raise Unsure
        leading = [ctx if wanted is Context else name for wanted in layout.leading]
        try:
            result = self.function(*leading, *values, *(map(layout.star, extra) if layout.star else ()), **keywords)
        except Unsure:
            if self.keeps_dtype and isinstance(values[0], Shaped):
                return layout.result(values[0].dtype)
            raise
        return same_values(result, values[0]) if self.keeps_values and isinstance(result, Shaped) else result

    @property
    def gives_one_tensor(self) -> bool:
        return self._layout.result is Tensor

    def _bind(self, arguments: Arguments) -> Binding[Value]:
        signature = self._layout.signature
        keywords = {key: value for key, value in arguments.keywords.items() if key not in self.ignores and (
            "*" not in self.ignores or signature.double_star or key in signature.positional + signature.keyword_only)}
        try:
            return signature.bind(arguments.positional, keywords)
        except BindError:
            raise Unsure from None  # The model's parameters need not be all that the library has.

    def _bind_to_release(self, ctx: Context, name: str, arguments: Arguments) -> Binding[Value]:
        own = [parameter.name for parameter in self._layout.positional[:self._layout.signature.positional_only]]
        positional, named = arguments.positional, {}
        if ctx.table.kind(name) in ("method", "property"):
            if not positional:
                raise Unsure
            named[own.pop(0)], positional = positional[0], positional[1:]
        failure: Exception = Unsure()
        # Between two surveys, a call that fits either signature does what the model says or raises anyway.
        for entry in reversed(ctx.table.entries(name)):
            signature = Signature() if entry.kind == "property" else entry.signature
            if signature is None:
                raise Unsure
            try:
                binding = signature.bind(positional, arguments.keywords)
            except BindError as error:
                failure = error if ctx.table.reliable else failure
                continue
            by_position = dict(zip(signature.positional, own))
            for key, value in (binding.named | binding.extra_keywords).items():
                key = by_position.get(key) or self.renames.get(key, key)
                if key not in named or not is_none(value):
                    named[key] = value
            return Binding(named, binding.extra, {})
        if self.on_mismatch is not None and isinstance(failure, BindError):
            self.on_mismatch(ctx, arguments)
        raise failure

    @functools.cached_property
    def _layout(self) -> _Layout:
        return _Layout(self.function)


class _Layout:
    """A model's own parameters, each with the reader that its annotation names."""

    def __init__(self, function: Callable[..., Value]) -> None:
        hints = typing.get_type_hints(function, include_extras=True)
        self.result: Callable[[Any], Value] = hints["return"]
        self.leading: list[object] = []
        self.positional: list[_Parameter] = []
        self.keyword_only: list[_Parameter] = []
        self.star: Callable[[Value], Any] | None = None
        double_star, positional_only = None, 0
        for name, declared in inspect.signature(function).parameters.items():
            if hints[name] in (Context, ApiName):
                self.leading.append(hints[name])
            elif declared.kind is declared.VAR_POSITIONAL:
                self.star = reader_for(hints[name])
            elif declared.kind is declared.VAR_KEYWORD:
                double_star = name
            else:
                group = self.keyword_only if declared.kind is declared.KEYWORD_ONLY else self.positional
                group.append(_Parameter(name, reader_for(hints[name]), declared.default))
                positional_only += declared.kind is declared.POSITIONAL_ONLY
        self.signature = Signature(
            tuple(parameter.name for parameter in self.positional),
            tuple(parameter.name for parameter in self.keyword_only),
            frozenset(parameter.name for parameter in self.positional + self.keyword_only
                      if parameter.default is not inspect.Parameter.empty),
            "args" if self.star else None, double_star, positional_only)


def _read(parameter: _Parameter, named: dict[str, Value]) -> Any:
    value = named.pop(parameter.name, None)
    if parameter.default is not inspect.Parameter.empty and is_none(value):
        return parameter.default
    if value is None:
        raise Unsure
    return parameter.read(value)


_MODELS: dict[str, Model] = {}
_CONSTANTS: dict[str, Callable[[Context], Value]] = {}
_ATTRIBUTES: dict[tuple[type, str], Callable[..., Value]] = {}


def model(
    *names: str, ignores: str = "", renames: Mapping[str, str] | None = None, version_1: bool = True,
    keeps_dtype: bool = False, keeps_values: bool = False, needs: Needs = Needs.VALUES,
    on_mismatch: Callable[[Context, Arguments], None] | None = None, makes: Maker | None = None,
) -> Callable[[F], F]:
    """Declare what the named functions do.

    The model's annotations say how to read each argument: see `parameters.py`. A positional-only parameter
    takes the real function's parameter in the same place, and any other takes the one of the same name.
    Passing None is the same as leaving out a parameter that has a default.

    ignores: parameters that change neither the result nor the verdict, or `*` for all that are not read.
    renames: the model's name for parameters that some releases call otherwise.
    version_1: whether the namesake under `tf.compat.v1` behaves the same.
    keeps_dtype: where the model is unsure, the result still has the dtype of the first argument.
    keeps_values: the result holds the values of the first argument.
    needs: what a graph must compute of the arguments in order to compute the result.
    on_mismatch: looks at a call that does not bind, and may raise a violation.
    makes: takes the bound arguments instead of the model, to make an object that runs the model later.
    """
    def register(function: F) -> F:
        entry = Model(function, _NEVER_MATTER | set(ignores.split()), {**_OLD_KEYWORDS, **(renames or {})},
                      version_1, keeps_dtype, keeps_values, needs, on_mismatch, makes)
        for name in names:
            if _MODELS.setdefault(name, entry) is not entry:
                raise ValueError(f"{name} has two models")
        return function
    return register


def each(prefix: str, names: str) -> list[str]:
    """`each("tf.math", "sin cos")` gives both dotted names."""
    return [f"{prefix}.{name}" for name in names.split()]


def method(cls: type[Value], names: str, **options: Any) -> Callable[[F], F]:
    """Declare methods of a kind of value. The model's first parameter is the receiver."""
    return model(*each(cls.__name__, names), **options)


def inherited(base: str, names: str, **options: Any) -> Callable[[F], F]:
    """Declare methods that the user's classes inherit from a library's class."""
    return model(*each(f"inherited {base}", names), **options)


def attribute(cls: type[Value], names: str) -> Callable[[F], F]:
    """Declare attributes of a kind of value, as a function of the context, the value and the name.

    The name `*` covers all that are not declared.
    """
    def register(function: F) -> F:
        _ATTRIBUTES.update({(cls, name): function for name in names.split()})
        return function
    return register


def library_constant(*names: str) -> Callable[[Callable[[Context], Value]], Callable[[Context], Value]]:
    def register(function: Callable[[Context], Value]) -> Callable[[Context], Value]:
        _CONSTANTS.update(dict.fromkeys(names, function))
        return function
    return register


def declared_models() -> Mapping[str, Model]:
    for module in pkgutil.walk_packages(tf_lint.models.__path__, "tf_lint.models."):
        importlib.import_module(module.name)
    return _MODELS


class Registry:
    """The models of one release, by the names that its table gives."""

    def __init__(self, table: Table) -> None:
        declared_models()
        self.constants = _CONSTANTS
        self.models: dict[str, Model] = {}
        self.spellings: dict[str, str] = {}
        """For each object with a model, the name under which the model was declared."""
        declared = [(name, name) for name in _MODELS]
        twins = [name for name, entry in _MODELS.items()
                 if name.startswith("tf.") and entry.version_1 and not name.startswith("tf.compat.")]
        inherited = [(name, "tf.compat.v1" + name[2:]) for name in twins]
        inherited += [(name, "tf.compat.v1" + short[2:]) for name in twins if (short := table.resolve(name))
                      and short.count(".") == 1]
        for name, path in inherited + declared:
            target = table.resolve(path) if path.startswith("tf.") else path
            if target is not None:
                self.models[target], self.spellings[target] = _MODELS[name], name
        self.namespaces = {name.rsplit(".", depth)[0] for name in (*_MODELS, *_CONSTANTS)
                           for depth in range(name.count(".") + 1)}
        """Every declared name, and every module on the way to one."""
        self.member_of: Callable[[type, str], Callable[..., Value] | str | None] = functools.cache(self._member_of)

    def _member_of(self, cls: type, name: str) -> Callable[..., Value] | str | None:
        """The reader of an attribute, or the name of a method's model."""
        for wanted in (name, "*"):
            for base in cls.__mro__:
                if (base, wanted) in _ATTRIBUTES:
                    return _ATTRIBUTES[base, wanted]
                if f"{base.__name__}.{wanted}" in _MODELS:
                    return f"{base.__name__}.{wanted}"
        return None


registry_for = functools.cache(Registry)


def call_back(ctx: Context, function: Value, *positional: Value) -> Value:
    """Call a function whose parameters are no concern of the model."""
    try:
        result = ctx.call(function, Arguments(positional))
        require_small(result)
    except (BindError, Unsure):
        return UNKNOWN
    return result
