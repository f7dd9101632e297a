"""What a module's text may do to the globals of others, and to its own once it is loaded.

Any use of a global counts, unless it plainly only reads.
"""
from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping

ANY = "*"
OWN = "<own>"
"""Stands for a name of the module itself, as it loads. That may still be another module's object."""

_ASSIGNS = r"[ \t]*(?:[-+*/|&%@^]|//|\*\*)?=(?!=)"
_USE = re.compile(
    rf"(?P<chain>\w+(?:\.\w+|\[(?:[^][\n]|\[[^][\n]*\])*\])*)(?:(?P<called>\()|(?P<assigned>{_ASSIGNS}))?"
)
_SUBSCRIPT = re.compile(r"\[(?:[^][]|\[[^][]*\])*\]")
# An attribute of anything but `self` that is a target: alone, annotated, or among others.
_ATTRIBUTE_TARGET = re.compile(
    rf"\.(?<!self\.)(\w+)\b(?={_ASSIGNS}|:[ \t][\w.\[\], |]{{1,80}} = |(?:[ \t]*,[ \t]*[\w.]{{1,80}}){{1,8}}[])]? = )")
_SETS_AT_WILL = re.compile(r"setattr\((?!self\b)")
_STARTS_A_STATEMENT = re.compile(r"\n[ \t]*(?:setattr\(|del[ \t]+)?(\w+)[.\[,]")
_CONSTANT = re.compile(r"\b[A-Z][A-Z_0-9]+\b")
_BRACKET = re.compile(r"[()]")
_NAME_BACKWARDS = re.compile(r"[\w.]*")
_READING_METHODS = frozenset(
    "get items keys values copy index count format join split startswith endswith lower upper _asdict _replace".split())
_READING_FUNCTIONS = frozenset(
    "len range list tuple set dict sorted reversed enumerate zip sum min max int float str print isinstance".split())
_HOW_FAR_BACK = 300


class Changes:
    def __init__(self, text: str, origins: Mapping[str, str], libraries: Collection[str], own: Collection[str]) -> None:
        """`origins` has each imported name as its own module spells it. Those in `libraries` are not the project's."""
        self._text, self._origins, self._libraries = text, origins, libraries
        self._own = {name for name in own if name and name not in origins}
        self.assigned: set[str] = set()
        self.changed: set[str] = set()
        self.handed: set[str] = set()
        roots = {*origins, *self._own}.difference(libraries)
        if ANY in roots:
            roots.update(_STARTS_A_STATEMENT.findall(text), _CONSTANT.findall(text))
        for root in roots - {ANY, "self"}:
            for start in self._mentions(root):
                self._use(root, start)
        for target in _ATTRIBUTE_TARGET.finditer(text):
            self._target(target[1], target.start())
        if _SETS_AT_WILL.search(text):
            self.assigned.add(f"{ANY}.{ANY}")

    def _mentions(self, name: str) -> Iterator[int]:
        text, start = self._text, 0
        while (start := text.find(name, start + 1)) > 0:
            if not (text[start - 1].isalnum() or text[start - 1] in "._`'\""):
                yield start

    def _row_before(self, offset: int) -> str:
        return self._text[max(self._text.rfind("\n", max(offset - _HOW_FAR_BACK, 0), offset) + 1,
                              offset - _HOW_FAR_BACK):offset]

    def _is_seen_anyway(self, root: str, row: str) -> bool:
        """The evaluator sees what a module does to its own names as it loads."""
        return root in self._own and not row[:1].isspace()

    def _target(self, attribute: str, offset: int) -> None:
        row = self._row_before(offset)
        root, *rest = _name_ending(row).split(".")
        if self._is_seen_anyway(root, row):
            self.assigned.add(f"{OWN}.{attribute}")
        else:
            self.assigned.update(f"{owner}.{attribute}" for owner in (
                ANY, *(rest[-1:] or [root, self._origins.get(root, root)])))

    def _use(self, root: str, start: int) -> None:
        use, row = _USE.match(self._text, start), self._row_before(start)
        if use is None or self._is_seen_anyway(root, row) or row.lstrip().startswith(("import ", "from ", "#")):
            return
        chain = use["chain"]
        first, *rest = (_SUBSCRIPT.sub("", chain) if "[" in chain else chain).split(".")
        names = [self._origins.get(root, root), *rest]
        if first != root:
            return
        if "__dict__" in rest or row.endswith(("setattr(", "delattr(", "vars(", "del ")):
            names = names[:names.index("__dict__")] if "__dict__" in rest else names
            self.changed.update(names)
            self.assigned.add(f"{names[-1]}.{ANY}")
        elif use["called"]:
            self.changed.update(names[:-1] if names[-1] not in _READING_METHODS else ())
        elif use["assigned"]:
            is_in_place = chain.endswith("]") or use["assigned"].strip() != "="
            self.changed.update(names if is_in_place else names[:-1])
        elif not row.endswith((" in ", "*")):
            self._pass_on(names[-1], start, is_item=chain.endswith("]"))

    def _pass_on(self, name: str, start: int, is_item: bool) -> None:
        if name in self.changed or is_item:
            return
        bracket = self._open_bracket(start)
        row = "" if bracket is None else self._row_before(bracket)
        callee = _name_ending(row)
        reads = callee in _READING_FUNCTIONS or callee.partition(".")[0] in self._libraries and "shuffle" not in callee
        if not reads:
            # A call whose result is dropped is there to change something.
            (self.changed if callee and row.lstrip() == callee else self.handed).add(name)

    def _open_bracket(self, offset: int) -> int | None:
        """The round one that is open there."""
        depth = 0
        for bracket in reversed(list(_BRACKET.finditer(self._text, max(offset - _HOW_FAR_BACK, 0), offset))):
            depth += 1 if bracket[0] == ")" else -1
            if depth < 0:
                return bracket.start()
        return None


def _name_ending(text: str) -> str:
    """The dotted name that the text ends with."""
    found = _NAME_BACKWARDS.match(text[::-1])
    return found[0][::-1] if found else ""
