"""What an import evaluates to."""
from __future__ import annotations

import re
import sys

import libcst as cst

from tf_lint.analysis import modules
from tf_lint.analysis.libraries import WHOLE_LIBRARIES, library_member, missing
from tf_lint.analysis.machine import Machine
from tf_lint.api.successors import is_module, successors
from tf_lint.models.context import Mode
from tf_lint.values.base import Opaque, Value, known_str
from tf_lint.values.callables import Gone, Symbol
from tf_lint.values.containers import Seq

# Importing these changes none of TensorFlow's switches.
_HARMLESS = frozenset("IPython PIL cv2 h5py matplotlib pandas scipy seaborn sklearn tqdm".split())
# Under Keras 3 these refuse every attribute, but an import of them gets an older copy with some of the members.
_LOADED_OTHERWISE = ("tf.compat.v1.layers", "tf.compat.v1.nn.rnn_cell")


def import_module(m: Machine, name: str, node: cst.CSTNode | None = None, goes_on: bool = False) -> Value:
    """A missing module is reported at the node. With `goes_on`, that is left to its members."""
    root, *path = name.split(".")
    value = _library(m, root)
    if value is None:
        if root not in sys.stdlib_module_names and root not in _HARMLESS:
            m.doubt_defaults()
        return _project_module(m, name)
    for index, part in enumerate(path, 1):
        if not isinstance(value, (Symbol, Gone)):
            return Opaque()
        value = library_member(m, value, part, node, None, goes_on or index < len(path))
        if isinstance(value, Symbol) and value.name in _LOADED_OTHERWISE and not m.table.public_names(value.name):
            m.heap.write(m.library, (value.name.rpartition(".")[0], part), value := Symbol(value.name, surveyed=False))
    return value


def borrowed(m: Machine, name: str, node: cst.CSTNode | None) -> Value | None:
    """In a migration, the library's name that the plan found this one to stand for."""
    path = m.migration.borrowed.get(name) if m.migration else None
    value = None if path is None else import_module(m, re.sub(r"^tf\b", "tensorflow", path), goes_on=True)
    if isinstance(value, Gone):
        value.is_module = is_module(m.table, value.path)
        if node is not None and not any(one.target for one in successors(m.table, value.path)[:1]):
            missing(m, value.path, node, None)  # The lender is going to drop it.
    return value


def _library(m: Machine, root: str) -> Value | None:
    if root == "tensorflow":
        return Symbol(m.table.root)
    if root in ("keras", "tf_keras"):
        return Symbol(root) if m.table.kind(root) else Symbol("tf.keras", surveyed=False)
    if root == "numpy":
        return Symbol("np")
    is_package = root not in ("tf", "np") and (root.islower() or root == "PIL")
    return Symbol(root) if is_package and (root in m.registry.namespaces or root in WHOLE_LIBRARIES) else None


def _project_module(m: Machine, name: str) -> Value:
    module = modules.find(m, name)
    source = module.source if isinstance(module, modules.ProjectModule) else None
    if m.loader is not None and source is not None and m.frame.scope.module is m.module:
        modes = m.loader.modes_set_by(source)
        if modes:
            m.set_mode(Mode.EITHER if len(modes) > 1 else Mode[modes[0].upper()])
    return module


def star_names(m: Machine, module: Value) -> set[str] | None:
    """What `from module import *` binds, or None if that is not known."""
    found = modules.evaluated(m, module.source) if isinstance(module, modules.ProjectModule) and module.source else None
    if found is not None and not found.has_unknown_names:
        listed = found.scope.slots.get("__all__")
        if listed is None:
            return {name for name in found.scope.slots if not name.startswith("_")}
        names = {known_str(item) or "" for item in listed.parts()} if isinstance(listed, Seq) else {""}
        return None if "" in names else names
    if not isinstance(module, Symbol):
        return None
    if m.table.kind(module.name):
        return m.table.public_names(module.name)
    prefix = module.name + "."
    names = {name[len(prefix):] for name in m.registry.namespaces if name.startswith(prefix)}
    shadowed = {"sum", "min", "max", "abs", "round", "any", "all", "bool"} if module.name == "np" else set()
    return {name for name in names if "." not in name} | shadowed
