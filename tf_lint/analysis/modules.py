"""The project's other modules. One is parsed and evaluated only when a value of its own is needed."""
from __future__ import annotations

import os
import re

from tf_lint.analysis.machine import Caution, Frame, Machine
from tf_lint.analysis.objects import Class, Function, Instance, Module, Scope
from tf_lint.analysis.parsing import parse_imported
from tf_lint.analysis.summary import last_name
from tf_lint.models.graphs import tensors_in
from tf_lint.models.python.records import Namespace
from tf_lint.source.digest import Digest, joined
from tf_lint.source.problems import SourceProblem
from tf_lint.source.text import Source
from tf_lint.values.base import UNKNOWN, Const, Holder, Kind, Opaque, Unknown, Value
from tf_lint.values.callables import Arguments, Wrapper
from tf_lint.values.containers import Container
from tf_lint.values.datasets import Dataset
from tf_lint.values.heap import Heap, Joiner

# How much of other modules one file's check may read. Most values start in a script, and a project has few of those.
_CHARACTERS_FOR_A_SCRIPT = 300_000
_CHARACTERS_FOR_THE_REST = 25_000
_LARGEST_FOR_THE_REST = 12_000
_FIRST_BASE = re.compile(r"class \w+\((\w+)")
_DEEPEST_IMPORT = 12
_EVERY_MEMBER = "*"


class ProjectModule(Kind):
    inert = False

    def __init__(self, m: Machine, name: str, importer: Source, source: Source | None) -> None:
        self.name, self.importer, self._escaped = name, importer, m.escaped_members
        self.source = source
        """None for a folder that is no package."""

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        return self if isinstance(other, ProjectModule) and other.source is self.source is not None else None

    def forget(self, heap: Heap) -> list[Value]:
        if self.source is not None:
            self._escaped.setdefault(self.source.filename, set()).add(_EVERY_MEMBER)
        return []


class Deferred(Kind):
    """A member of a module that has not been evaluated."""

    inert = False

    def __init__(self, m: Machine, source: Source, name: str, is_definition: bool) -> None:
        self.source, self.name, self.is_definition = source, name, is_definition
        self._imported, self._escaped = m.imported, m.escaped_members

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        return self if isinstance(other, Deferred) and (other.source, other.name) == (self.source, self.name) else None

    def forget(self, heap: Heap) -> list[Value]:
        module = self._imported.get(self.source.filename)
        if module is None:
            self._escaped.setdefault(self.source.filename, set()).add(self.name)
        return [module.scope.slots.get(self.name, UNKNOWN)] if isinstance(module, Module) else []


def find(m: Machine, name: str) -> Value:
    importer = m.frame.scope.module.tree.source
    return ProjectModule(m, name, importer, m.loader.load(name, importer)) if m.loader else Opaque()


def member(m: Machine, module: ProjectModule, name: str, lazily: bool = False, depth: int = 0) -> Value:
    """With `lazily`, even data waits until it is read."""
    inner = joined(module.name, name)
    is_package = module.source is None or module.source.filename.endswith("__init__.py")
    source = m.loader.load(inner, module.importer) if m.loader and is_package else None
    if module.source is None or m.loader is None:
        return (
            ProjectModule(m, inner, module.importer, source)
            if source or inner.count(".") < 3 and not lazily
            else Opaque()
        )
    digest = m.loader.digest(module.source)
    is_definition = name in digest.definitions or bool(m.began) and name in digest.computed
    if source is not None and not is_definition and not _imports_namesake(digest, name):
        return ProjectModule(m, inner, module.importer, source)
    if name == "__dict__":
        m.heap.escape([module])
    is_exposed = _EVERY_MEMBER in m.escaped_members.get(module.source.filename, ()) and not is_definition
    if is_exposed or _is_set_elsewhere(m, module.source, name):
        return Opaque()
    origin = None if module.source.filename in m.imported else m.loader.reexport(module.source, name)
    home = m.loader.load(origin[0], module.source) if origin and depth < _DEEPEST_IMPORT else None
    if origin and home:  # A package that only gathers names is never parsed.
        return member(m, ProjectModule(m, origin[0], module.source, home), origin[1], lazily, depth + 1)
    deferred = Deferred(m, module.source, name, is_definition)
    waits = (is_definition or lazily) and module.source.filename not in m.imported
    return deferred if waits else resolve(m, deferred)


def _is_set_elsewhere(m: Machine, module: Source, name: str) -> bool:
    """Another module may have set it, at a time that we cannot tell."""
    stem = module.filename.removesuffix(".py").removesuffix(os.sep + "__init__").rpartition(os.sep)[2]
    patched = m.mentions("patch") or m.mentions("monkeypatch")
    return patched or m.influence.sets_attribute(name, module) or m.influence.assigns(f"{stem}.*")


def _imports_namesake(package: Digest, name: str) -> bool:
    """`from .model import model` hides the module behind its member."""
    namesake = f".{name}.{name}"
    return f".{name}.*" in package.imports or name in package.aliases and any(
        one.endswith(namesake) for one in package.imports)


def resolve(m: Machine, value: Value) -> Value:
    """Itself if it cannot be evaluated."""
    for _ in range(_DEEPEST_IMPORT):
        if not isinstance(value, Deferred):
            return value
        m.wanted.add(value.name)
        module = evaluated(m, value.source)
        if module is None:
            return value if value.is_definition else Opaque()
        value = module.scope.slots.get(value.name) or Opaque()
    return Opaque()


def worth_resolving(m: Machine, arguments: Arguments) -> bool:
    """In a function that nothing calls, or where nothing is reported, a call must hand over something known."""
    given = arguments.all()
    call = m.visit.call
    if not m.began and not m.caution.hushed:
        decorates = call is None and len(given) == 1 and isinstance(given[0], (Function, Class, Wrapper))
        return not decorates and (bool(given) or call is None or last_name(call.func) != "main")
    if any(tensor.shape is not None for tensor in tensors_in(given)) or any(isinstance(one, Dataset) for one in given):
        return True
    return not m.caution.hushed and all(
        isinstance(value, Const) or isinstance(value, Instance) and value.cls is not None for value in given)


def may_get_instances(m: Machine, class_name: str) -> bool:
    """Only then is it worth reading the modules of its bases. Most classes are made by a test runner, or elsewhere."""
    module = m.frame.scope.module
    if module is not m.module and (class_name in m.module.summary.words or class_name in m.wanted):
        return True
    text = module.tree.source.text
    is_called = text.count(f"{class_name}(") > text.count(f"class {class_name}(")
    return is_called or f"({class_name}" in text and class_name in _FIRST_BASE.findall(text)


def _can_afford(m: Machine, characters: int) -> bool:
    total = m.characters_read + characters
    return characters <= _LARGEST_FOR_THE_REST and total <= _CHARACTERS_FOR_THE_REST or (
        not m.began and total <= _CHARACTERS_FOR_A_SCRIPT and m.module.runs_a_program)


def evaluated(m: Machine, source: Source) -> Module | None:
    if source.filename not in m.imported:
        if not _can_afford(m, len(source.text)) or m.out_of_steps or m.import_depth >= _DEEPEST_IMPORT:
            return None
        m.characters_read += len(source.text)
        m.imported[source.filename] = UNKNOWN  # While it runs, a cycle back to it tells nothing.
        try:
            module = Module(*parse_imported(source))
        except SourceProblem:
            return None
        _run_top_level(m, module)
        m.imported[source.filename] = module
        with m.heap.for_good():
            _forget_what_others_change(m, module)
    found = m.imported[source.filename]
    return found if isinstance(found, Module) else None


def _forget_what_others_change(m: Machine, module: Module) -> None:
    influence, source = m.influence, module.tree.source

    def may_change(name: str, value: object) -> bool:
        is_open = isinstance(value, Container) or isinstance(value, (Instance, Namespace)) and influence.assigns("*.*")
        return influence.changes(name) or is_open and influence.hands_on(name)

    for name, value in list(module.scope.slots.items()):
        if value.inert:
            continue
        if name in m.escaped_members.get(source.filename, ()) or may_change(name, value):
            m.heap.escape([value])
        elif isinstance(value, (Instance, Class, Namespace)):
            m.heap.widen((value, key) for key, content in list(value.slots.items())
                         if influence.sets_attribute(key, source) or isinstance(content, Container) and may_change(
                             key, content))


def _run_top_level(m: Machine, module: Module) -> None:
    """It really ran long before, so it leaves no trail that a branch around it could undo."""
    before = m.frame, m.caution, m.visit, m.catches, m.forced_mode, m.autograph, m.trace, m.long_loop
    switches, events = dict(m.library.slots), len(m.log)
    m.caution, m.catches = Caution(), frozenset()
    m.forced_mode = m.autograph = m.trace = m.long_loop = None
    m.import_depth += 1
    with m.heap.for_good() as written:
        m.frame = Frame(module.scope, m.heap.mark(), depth=1)
        m.run(module.tree.module)
        # Its functions may have been called by modules that we never evaluate.
        m.heap.widen((module.scope, name) for name in module.scope.summary.rebinds if name in module.scope.slots)
    m.import_depth -= 1
    m.frame, m.caution, m.visit, m.catches, m.forced_mode, m.autograph, m.trace, m.long_loop = before
    m.library.slots.update((key, value) for key, value in switches.items() if isinstance(key, str))
    del m.log[events:]
    _make_old([*written, module.scope], module.scope.born)


def _make_old(holders: list[Holder | Value], since: int) -> None:
    """So that every branch counts them as there before it."""
    seen: set[object] = set()
    while holders:
        one = holders.pop()
        if one in seen or isinstance(one, Unknown):
            continue
        seen.add(one)
        if isinstance(one, Holder) and one.born >= since:
            one.born = -1
            holders += (value for value in one.slots.values() if isinstance(value, Value))
        if isinstance(one, Value):
            holders += [*one.parts(), *([one.function] if isinstance(one, Wrapper) else [])]
        if isinstance(one, Function) and isinstance(one.scope, Scope):
            holders.append(one.scope)
