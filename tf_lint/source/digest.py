"""What a glance at a module's text tells, so that most imported modules are never parsed.

It errs on the side of finding too much: a word in a comment counts.
"""
from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from tf_lint.source.changes import Changes
from tf_lint.source.prefilter import may_use_tensorflow

NEVER_THE_PROJECTS = sys.stdlib_module_names | {"keras", "numpy", "tensorflow", "tf_keras"}

# The names by which a module changes the rules for those that import it, or for the code of its own that they call.
_TELLING = """
    disable_v2_behavior enable_v2_behavior disable_eager_execution enable_eager_execution disable_v2_tensorshape
    enable_v2_tensorshape enable_numpy_behavior enable_debug_mode run_functions_eagerly run_eagerly dynamic= set_floatx
    set_global_policy set_dtype_policy set_image_data_format set_image_dim_ordering set_loop_options mixed_precision
    arg_scope TF_USE_LEGACY_KERAS tf_keras variable_creator_scope GradientTape Session reuse AUTO_REUSE make_template
    assign initialized_value control_dependencies as_default
""".split()
_IMPORTS_KERAS = "import keras"
TELLING = (*(word.rstrip("=") for word in _TELLING), _IMPORTS_KERAS)
USES_TENSORFLOW = "uses tensorflow"
MODES = ("graph", "eager", "either")
"""`graph` or `eager` where that is set on import, and `either` where it may be."""

# Each starts with a literal, which the engine finds far faster than the start of a row.
_IMPORT = re.compile(r"import[ \t]+(\([^)]*\)|[^\n#;]*)")
_BEFORE_IMPORT = re.compile(r"[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?")
_NO_NAME = re.compile(r"#.*|[()\\]")
_TOP_LEVEL = re.compile(r"\n(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*[:=]([ \t]*(?!tf\.|np\.)(?:\w+\.)*[_a-z]\w*\()?)")
_CLASS = re.compile(r"\nclass[ \t]+(\w+)")
_MODE = re.compile(r"able_(?:v2_behavior|eager_execution)\(")
_BEFORE_MODE = re.compile(r"([ \t]*)[\w.]*\b(dis|en)")
_BEFORE_BINDING = re.compile(r"[ \t]*(?:(def |class )|(?:\w+, *)*)")
_AFTER_ASSIGNED = re.compile(r"[\w ,]*(?::.*)?=(?!=)")


class Digest(NamedTuple):
    imports: tuple[str, ...]
    """Each name that may be a module."""
    definitions: frozenset[str]
    """Its functions and classes."""
    computed: frozenset[str]
    """The names in lower case that it binds to the result of a call. Most are functions too."""
    aliases: dict[str, tuple[str, str] | None]
    """For each name that `from` imports, the module and its member. None if that may depend on how the module runs."""
    stars: tuple[str, ...]
    signs: frozenset[str]
    """Whether it uses TensorFlow, its telling words, and the modes that it sets."""
    assigned: frozenset[str]
    """The last two names of each dotted name that it assigns to. Either may be `*`, for any."""
    changed: frozenset[str]
    """The global names whose objects it may change in place."""
    handed: frozenset[str]
    """Those that it gives another name, or passes to code that may be the project's."""


class _Import(NamedTuple):
    module: str | None
    """That of a `from`."""
    names: list[list[str]]
    """The words of each, with `as` and the alias."""
    is_indented: bool


def _imports(text: str) -> list[_Import]:
    return [_Import(before[1], [part.split() for part in _NO_NAME.sub(" ", match[1]).split(",") if part.strip()],
                    before[0][:1].isspace()) for before, match in _on_rows(text, _BEFORE_IMPORT, _IMPORT)]


def joined(module: str | None, name: str) -> str:
    """The dotted name of a member. A relative module may be dots alone."""
    return module + "." * (not module.endswith(".")) + name if module else name


def _module_names(imports: list[_Import]) -> tuple[str, ...]:
    names: list[str] = []
    for module, parts, _ in imports:
        names += [*filter(None, [module]), *(joined(module, part[0]) for part in parts)]
    return tuple(dict.fromkeys(names))


def imports_in(text: str) -> tuple[str, ...]:
    return _module_names(_imports(text))


def module_called_tf(text: str) -> str | None:
    """The one that the text imports under that name, if there is just one."""
    names = [joined(module, part[0]) for module, parts, _ in _imports(text) for part in parts if part[-1] == "tf"]
    return names[0] if len(names) == 1 else None


def digest_of(text: str) -> Digest:
    text = "\n" + text
    imports = _imports(text)
    names = _module_names(imports)
    origins: dict[str, str] = {}
    aliases: dict[str, tuple[str, str] | None] = {}
    libraries = set[str]()
    for module, parts, is_indented in imports:
        for part in parts:
            bound = part[-1].partition(".")[0]
            origins[bound] = part[0].rpartition(".")[2]
            libraries.update([bound] * (bound != "*" and (module or part[0]).partition(".")[0] in NEVER_THE_PROJECTS))
            aliases[bound] = (module, part[0]) if module and not is_indented and part[-1] not in aliases else None
    top_level = _TOP_LEVEL.findall(text)
    changes = Changes(text, origins, libraries, [*(variable for _, variable, _ in top_level), *_CLASS.findall(text)])
    return Digest(names, frozenset(definition for definition, _, _ in top_level),
                  frozenset(variable for _, variable, call in top_level if call and variable.islower()),
                  aliases, tuple(_without_star(name) for name in names if name.endswith("*")), _signs(text, names),
                  frozenset(changes.assigned), frozenset(changes.changed), frozenset(changes.handed))


def _signs(text: str, imports: tuple[str, ...]) -> frozenset[str]:
    signs = {USES_TENSORFLOW} if may_use_tensorflow(text) else set()
    signs.update([word.rstrip("=") for word in (_TELLING if signs or "TF_USE" in text else ()) if word in text])
    signs.update([_IMPORTS_KERAS] * any(name.partition(".")[0] == "keras" for name in imports))
    signs.update("either" if before[1] else "graph" if before[2] == "dis" else "eager"
                 for before, _ in _on_rows(text, _BEFORE_MODE, _MODE))
    return frozenset(signs)


def binds(text: str, name: str) -> bool:
    """Whether the module may define or assign the name, at any depth."""
    start = -1
    while (start := text.find(name, start + 1)) >= 0:
        end = start + len(name)
        before = _BEFORE_BINDING.fullmatch(text, text.rfind("\n", 0, start) + 1, start)
        if before and not ("_" + text[end:end + 1] + "_").isidentifier() and (
                before[1] or _AFTER_ASSIGNED.match(text, end)):
            return True
    return False


def _on_rows(text: str, start: re.Pattern[str], rest: re.Pattern[str]) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The matches of `rest` that have just a match of `start` before them on their row."""
    for match in rest.finditer(text):
        before = start.fullmatch(text, text.rfind("\n", 0, match.start()) + 1, match.start())
        if before is not None:
            yield before, match


def _without_star(name: str) -> str:
    return name[:-2] if name.strip(".*") else name[:-1]
