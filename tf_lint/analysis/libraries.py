"""What the names in library modules evaluate to, and which of them the target release lacks."""
from __future__ import annotations

import dataclasses
import functools

import libcst as cst

from tf_lint.analysis.facts import Visit
from tf_lint.analysis.machine import Machine
from tf_lint.analysis.summary import dotted_name
from tf_lint.api.successors import is_module, only_by_import
from tf_lint.api.table import PACKAGES
from tf_lint.models.releases.names import deprecated_name, missing_name
from tf_lint.models.remedies import Renaming
from tf_lint.models.violations import Violation
from tf_lint.values.base import UNKNOWN, Opaque, Value
from tf_lint.values.callables import Gone, Symbol
from tf_lint.values.dtypes import ALL, DType

# Every name in these is a library's, whether or not it has a model.
WHOLE_LIBRARIES = ("np", "builtins", "six", "abc", "typing", "dataclasses", "enum")
_OTHER_NAMES = {
    "six.moves": "builtins", "builtins.xrange": "builtins.range", "builtins.reduce": "functools.reduce",
    "tensorflow_datasets.public_api": "tensorflow_datasets", "typing_extensions": "typing",
}
_TUTORIALS = "tensorflow.examples.tutorials"


def library_member(m: Machine, owner: Symbol | Gone, name: str, node: cst.CSTNode | None,
                   called_by: cst.Call | None = None, goes_on: bool = False) -> Value:
    """A missing name is reported at the node. With `goes_on`, a missing module is left to its member."""
    if isinstance(owner, Symbol):
        if name == "__dict__":
            patched_at_will(m)
        value = quietly(m, owner, name)
        if type(value) is Symbol and node is not None and called_by is None and owner.surveyed:
            _warn_if_deprecated(m, value.name, node)
        if value is not UNKNOWN or not _is_missing(m, owner, name, node):
            return value
    path = f"{owner.name if isinstance(owner, Symbol) else owner.path}.{name}"
    if goes_on and (type(node) is not cst.Attribute or is_module(m.table, path)):
        return Gone(path)
    return UNKNOWN if node is None or name.startswith("__") else missing(m, path, node, called_by)


def quietly(m: Machine, owner: Symbol, name: str) -> Value:
    """Unknown for a name that is missing."""
    patched: Value | None = m.library.slots.get((owner.name, name))
    if patched is not None:
        return patched
    path, package = _path_of(owner.name, name)
    if path in m.registry.constants:
        return m.registry.constants[path](m)
    if package not in PACKAGES:
        return Symbol(path) if path in m.registry.namespaces or package in WHOLE_LIBRARIES else Opaque()
    return _from_table(m, m.table.member(owner.name, name), owner.surveyed)


@functools.lru_cache(maxsize=8192)
def _path_of(owner: str, name: str) -> tuple[str, str]:
    """With its package."""
    path = f"{owner.replace('tf.compat.v2', 'tf')}.{name}"
    path = _OTHER_NAMES.get(path, path)
    return path, path.partition(".")[0]


def _from_table(m: Machine, target: str | None, surveyed: bool = True) -> Value:
    kind = None if target is None else m.table.kind(target)
    if target is None or kind in ("value", "property"):
        return UNKNOWN
    if kind == "dtype":
        return DType(target[3:] if target[3:] in ALL else None)
    return Symbol(_TUTORIALS if target == "tf.examples.tutorials" else target, surveyed)


def patched_at_will(m: Machine) -> None:
    """The program sets attributes of a library under names that we cannot see."""
    m.switches = dataclasses.replace(m.switches, patches_libraries=True)


def _is_missing(m: Machine, owner: Symbol, name: str, node: cst.CSTNode | None) -> bool:
    path = dotted_name(node) if isinstance(node, cst.Attribute) else ""
    assigned = (
        path in m.frame.scope.module.summary.assigned_paths or m.influence.assigns(".".join(path.split(".")[-2:]))
    )
    if type(node) is not cst.Attribute and only_by_import(m.table, f"{owner.name}.{name}"):
        m.heap.write(m.library, (owner.name, name), Opaque())
    patched = m.switches.patches_libraries or assigned or (owner.name, name) in m.library.slots
    return owner.surveyed and not patched and m.table.has_member(owner.name, name) is False


def missing(m: Machine, path: str, node: cst.CSTNode, called_by: cst.Call | None) -> Value:
    """Report the name, and go on with what it meant, so that it hides no other fault."""
    violation = missing_name(m.table, path, m.switches.argument_scopes, type(node) is cst.Attribute and not called_by)
    m.doubt_defaults()
    if violation is None or not _report_at(m, violation, node, called_by):
        return Opaque()
    best = next(iter(violation.remedy.rewrites), None) if isinstance(violation.remedy, Renaming) else None
    if best is None:
        return Gone(path) if is_module(m.table, path) else Opaque()
    if best.needs_call or best.helper:
        return Gone(path, is_module=False) if isinstance(node, cst.ImportAlias) else Opaque()
    target = m.table.resolve(best.target) if best.safe else None
    # That its successor is deprecated too would be a second finding for one name.
    return _from_table(m, target, not any(entry.deprecated for entry in m.table.entries(target or "")))


def _warn_if_deprecated(m: Machine, name: str, node: cst.CSTNode) -> None:
    """For a reference. A call is looked at when it is made."""
    if m.table.kind(name) == "function" and type(node) is cst.Attribute and m.table.entries(name)[-1].deprecated:
        warning = deprecated_name(m.table, name)
        if warning is not None:
            _report_at(m, warning, node, None)


def _report_at(m: Machine, violation: Violation, node: cst.CSTNode, called_by: cst.Call | None) -> bool:
    outer, m.visit = m.visit, Visit(node, called_by)
    fault = m.fault_for(violation)
    if fault is not None:
        m.record(fault)
        if _always_names_the_library(m, node):  # Without a visit there is no fix.
            m.record(m.visit)
    m.visit = outer
    return fault is not None


def _always_names_the_library(m: Machine, node: cst.CSTNode) -> bool:
    """A parameter, for one, may be another library in another call."""
    while type(node) is cst.Attribute:
        node = node.value
    if type(node) is not cst.Name:
        return isinstance(node, (cst.ImportAlias, cst.ImportFrom))
    summary = m.frame.scope.owner_of(node.value).summary
    return type(summary.bound.get(node.value)) is not cst.Name or node.value in summary.aliases
