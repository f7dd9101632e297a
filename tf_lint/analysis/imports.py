"""What modules, and the names in library modules, evaluate to."""
from __future__ import annotations

from tf_lint.analysis.machine import Frame, Machine
from tf_lint.analysis.objects import Module
from tf_lint.source.problems import SourceProblem
from tf_lint.source.tree import Tree
from tf_lint.values.base import UNKNOWN, Opaque, Value
from tf_lint.values.callables import Symbol
from tf_lint.values.dtypes import ALL, DType

_OTHER_NAMES = {
    "six.moves": "builtins", "builtins.xrange": "builtins.range", "builtins.reduce": "functools.reduce",
    "tensorflow_datasets.public_api": "tensorflow_datasets", "typing_extensions": "typing",
}
# Every name in these is a library's, whether or not it has a model.
_WHOLE_LIBRARIES = ("np", "builtins", "six", "abc", "typing", "dataclasses")


def import_module(m: Machine, name: str) -> Value:
    root, *path = name.split(".")
    value: Value
    if name.startswith("tensorflow.examples"):  # No part of the API, and so not in the tables.
        value = Symbol("tensorflow")
    elif root == "tensorflow":
        value = Symbol(m.table.root)
    elif root in ("keras", "tf_keras"):
        value = Symbol("tf.keras")
    elif root == "numpy":
        value = Symbol("np")
    elif (
        root not in ("tf", "np")
        and (root.islower() or root == "PIL")
        and (root in m.registry.namespaces or root in _WHOLE_LIBRARIES)
    ):
        value = Symbol(root)
    else:
        return _project_module(m, name)
    for part in path:
        value = m.attribute(value, part)
    return value


def _project_module(m: Machine, name: str) -> Value:
    source = None if m.loader is None else m.loader.load(name, m.frame.scope.module.tree.source)
    if source is None:
        return Opaque()
    if source.filename not in m.imported:
        m.imported[source.filename] = UNKNOWN  # While it runs, a cycle back to it tells nothing.
        try:
            module = Module(Tree(source))
        except SourceProblem:
            return UNKNOWN
        frame, caution = m.frame, m.caution
        m.frame = Frame(module.scope, m.heap.mark(), depth=frame.depth + 1)
        m.run(module.tree.module)
        m.frame, m.caution = frame, caution
        m.imported[source.filename] = module
    return m.imported[source.filename]


def library_member(m: Machine, owner: Symbol, name: str) -> Value:
    patched: Value | None = m.library.slots.get((owner.name, name))
    if patched is not None:
        return patched
    path = f"{owner.name}.{name}"
    path = _OTHER_NAMES.get(path, path)
    if path in m.registry.constants:
        return m.registry.constants[path](m)
    if not path.startswith("tf."):
        return Symbol(path) if path in m.registry.namespaces or path.partition(".")[0] in _WHOLE_LIBRARIES else Opaque()
    target = m.table.member(owner.name, name)
    kind = None if target is None else m.table.kind(target)
    if target is None or kind in ("value", "property"):
        return UNKNOWN
    if kind == "dtype":
        return DType(target[3:] if target[3:] in ALL else None)
    return Symbol(target)


def star_names(m: Machine, module: Value) -> set[str] | None:
    """What `from module import *` binds, or None if that is not known."""
    if isinstance(module, Module) and "__all__" not in module.scope.slots and not module.has_unknown_names:
        return {name for name in module.scope.slots if not name.startswith("_")}
    if not isinstance(module, Symbol):
        return None
    if module.name == "tf" or module.name.startswith("tf."):
        return m.table.public_names(module.name)
    prefix = module.name + "."
    names = {name[len(prefix):] for name in m.registry.namespaces if name.startswith(prefix)}
    shadowed = {"sum", "min", "max", "abs", "round", "any", "all", "bool"} if module.name == "np" else set()
    return {name for name in names if "." not in name} | shadowed
