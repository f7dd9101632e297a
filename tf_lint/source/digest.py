"""What a glance at a module's text tells, so that most imported modules are never parsed.

It errs on the side of finding too much: a word in a comment counts.
"""
from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tf_lint.source.prefilter import may_use_tensorflow

# The names by which a module changes the rules for those that import it, or for the code of its own that they call.
_TELLING = """
    disable_v2_behavior enable_v2_behavior disable_eager_execution enable_eager_execution disable_v2_tensorshape
    enable_v2_tensorshape enable_numpy_behavior enable_debug_mode run_functions_eagerly run_eagerly dynamic= set_floatx
    set_global_policy set_dtype_policy set_image_data_format set_image_dim_ordering set_loop_options mixed_precision
    arg_scope TF_USE_LEGACY_KERAS tf_keras variable_creator_scope GradientTape Session reuse AUTO_REUSE make_template
    assign initialized_value control_dependencies as_default
""".split()
# Each starts with a literal, which the engine finds far faster than the start of a row.
_IMPORT = re.compile(r"import[ \t]+(\([^)]*\)|[^\n#;]*)")
_BEFORE_IMPORT = re.compile(r"[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?")
_TOP_LEVEL = re.compile(r"\n(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*[:=]([ \t]*(?!tf\.|np\.)(?:\w+\.)*[_a-z]\w*\()?)")
_STATEMENT = re.compile(r"\n[ \t]*(?:setattr\(|del[ \t]+)?(\w+)[.\[,]")
_CHANGE = re.compile(
    r"""\n([ \t]*) (?:
        (?P<assigned> \w+ (?:\.\w+)+ ) [ \t]* [-+*/|]? =(?!=)
      | (?P<changed> [\w.]+? ) (?: \[ .* \] [\w.]* [ \t]* [-+*/|]? =(?!=) | (?:\[.*\])? \.
            (?:append|extend|insert|update|setdefault|pop|remove|clear|sort|reverse|add) \( )
      | (?:setattr\(|del[ \t]+) (?P<handed> [\w.]+ ) )""", re.VERBOSE)
_CALL = re.compile(r"\n[ \t]*([\w.]+\(.*)")
_DOTTED = re.compile(r"(?<![\w.])(\w+)([\w.]*)(\()?")
_MODE = re.compile(r"able_(?:v2_behavior|eager_execution)\(")
_BEFORE_MODE = re.compile(r"([ \t]*)[\w.]*\b(dis|en)")
_BEFORE_BINDING = re.compile(r"[ \t]*(?:def |class |(?:\w+, *)*)")


class Influence(NamedTuple):
    """What importing a module may do to the importer."""

    uses_tensorflow: bool = False
    words: frozenset[str] = frozenset()
    assigned: frozenset[str] = frozenset()
    """The last two names of each dotted name that is assigned to."""
    changed: frozenset[str] = frozenset()
    """The global names whose objects may be changed in place."""
    modes: frozenset[str] = frozenset()
    """`graph` or `eager` where that is set on import, and `either` where it may be."""

    def __or__(self, other: Influence) -> Influence:
        if other is self:
            return self
        return Influence(self.uses_tensorflow or other.uses_tensorflow, self.words | other.words,
                         self.assigned | other.assigned, self.changed | other.changed, self.modes | other.modes)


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
    influence: Influence


def digest_of(text: str) -> Digest:
    text = "\n" + text
    imports: list[str] = []
    origins: dict[str, str] = {}
    aliases: dict[str, tuple[str, str] | None] = {}
    for before, match in _on_rows(text, _BEFORE_IMPORT, _IMPORT):
        module = before[1]
        parts = [part.split() for part in re.sub(r"#.*|[()\\]", " ", match[1]).split(",") if part.strip()]
        names = [part[0] for part in parts]
        origins.update((part[-1].partition(".")[0], part[0].rpartition(".")[2]) for part in parts)
        for part in parts:
            is_plain = module and not before[0][0].isspace() and part[-1] not in aliases
            aliases[part[-1].partition(".")[0]] = (module, part[0]) if is_plain else None
        imports += [module, *(module + "." * (not module.endswith(".")) + name for name in names)] if module else names
    uses_tensorflow = may_use_tensorflow(text)
    words = {word.rstrip("=") for word in (_TELLING if uses_tensorflow or "TF_USE" in text else ()) if word in text}
    words.update(["import keras"] * any(name.partition(".")[0] == "keras" for name in imports))
    modes = {"either" if before[1] else "graph" if before[2] == "dis" else "eager"
             for before, _ in _on_rows(text, _BEFORE_MODE, _MODE)}
    top_level = _TOP_LEVEL.findall(text)
    changes = _changes(text, origins, {variable for _, variable, _ in top_level})
    return Digest(tuple(dict.fromkeys(imports)), frozenset(definition for definition, _, _ in top_level),
                  frozenset(variable for _, variable, call in top_level if call and variable.islower()),
                  aliases, tuple(_without_star(name) for name in imports if name.endswith("*")),
                  Influence(uses_tensorflow, frozenset(words), *changes, frozenset(modes)))


def binds(text: str, name: str) -> bool:
    """Whether the module may define or assign the name, at any depth."""
    rest = re.compile(rf"{name}\b(?:(?<=def {name})|(?<=class {name})|[\w ,]*(?::.*)?=(?!=))")
    return any(_on_rows(text, _BEFORE_BINDING, rest))


def _on_rows(text: str, start: re.Pattern[str], rest: re.Pattern[str]) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The matches of `rest` that have just a match of `start` before them on their row."""
    for match in rest.finditer(text):
        before = start.fullmatch(text, text.rfind("\n", 0, match.start()) + 1, match.start())
        if before is not None:
            yield before, match


def _changes(text: str, origins: dict[str, str], own: set[str]) -> tuple[frozenset[str], frozenset[str]]:
    """`origins` has each imported name as its own module spells it.

    What a module does to its own names as it loads is left out, since the evaluator sees that.
    """
    assigned, changed, starred = set[str](), set[str](), "*" in origins
    for statement in _STATEMENT.finditer(text):
        root = statement[1]
        match = (root in origins or root in own or starred and root != "self") and _CHANGE.match(
            text, statement.start()
        )
        if match and (match[1] or root in origins or root not in own):
            rest = match[match.lastgroup or 0].split(".")[1:]
            names = [origins.get(root, root), *rest]
            if match["assigned"]:
                assigned.update([".".join(names[-2:]), ".".join([root, *rest][-2:])])
            changed.update(names[:-1] if match["assigned"] else names)
            assigned.update([f"{names[-1]}.*"] if match["handed"] else ())
    # A call whose result is dropped is there to change something: what it is called on, or what it gets.
    for root, rest, is_called in set(_DOTTED.findall(" ".join(_CALL.findall(text)))):
        if root in origins:
            changed.update([origins[root], *rest.split(".")[1:]][:-1 if is_called else None])
    return frozenset(assigned), frozenset(changed)


def _without_star(name: str) -> str:
    return name[:-2] if name.strip(".*") else name[:-1]
