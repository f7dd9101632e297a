"""The root of the values, and those that stand for plain Python objects."""
from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from tf_lint.values.heap import Heap, Joiner

clock = itertools.count()
"""Orders the births of holders against the forks of the program."""


class Unsure(Exception):
    """Too little is known to go on. Whoever catches this answers Unknown."""


class Ending(NamedTuple):
    """The literal text that a string or a path ends with."""

    text: str
    origin: object
    whole: bool
    """Whether the name of the file starts within it."""


class Value:
    ending: Ending | None = None
    origin: object = None
    """Where the value was made. Only `analysis/` looks inside."""
    takes_origin = True
    """False for those that tell nothing, and may be shared."""
    inert = False
    """Whether there is never anything to forget."""

    def describe(self) -> str:
        """The value as messages show it."""
        return "?"

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        """A value that covers both, which must be `self` if that already does. None if only Unknown does."""
        return None

    def parts(self) -> Iterable[Value]:
        """The values that this one holds."""
        return ()

    def forget(self, heap: Heap) -> Iterable[Value]:
        """Drop what unknown code could change, and return the values that it reaches from here."""
        return self.parts()


class Missing:
    """The content of a slot that was never set."""


MISSING = Missing()


class Holder:
    """Something with slots that the program can change. Only `Heap` writes to them."""

    weak = False
    """Whether it stands for several objects, so that a write may or may not apply."""
    finished = False
    """Whether nothing can read it any more."""

    def __init__(self, slots: dict[Any, Any]) -> None:
        self.slots = slots
        self.born = next(clock)

    def join_slot(self, key: Hashable, first: Any, second: Any, joiner: Joiner) -> Any:
        if first is MISSING or second is MISSING:
            return joiner.lose(second if first is MISSING else first)
        return joiner.join(first, second)


class Unknown(Value):
    """Anything at all. It never leads to an error."""

    takes_origin = False
    inert = True


UNKNOWN = Unknown()
NO_RETURN = Unknown()
"""The result of a call that certainly raises or exits."""


class Detached(Unknown):
    """An inherited attribute through which its object cannot be changed."""


class Opaque(Unknown):
    """An Unknown with an identity, so that one use of it can tell us about another."""

    used_as_dataset = False
    parent: Opaque | None = None
    name = ""

    def __init__(self) -> None:
        self._attributes: dict[str, Opaque] = {}

    def attribute(self, name: str) -> Opaque:
        child = self._attributes.get(name)
        if child is None:
            child = self._attributes[name] = Opaque()
            child.parent, child.name = self, name
        return child


class Kind(Unknown):
    """An Unknown that is known to be of one kind. Models may declare its attributes."""

    takes_origin = True

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        return self if type(other) is type(self) and other.ending == self.ending else None


class Quotient(Kind):
    """The result of `/` on unknown operands. Whatever else it is, it is not an integer."""

    def describe(self) -> str:
        return "the result of `/`"


class Typed(Value):
    """A number, string or set of which only the type is known."""

    inert = True

    def __init__(self, kind: type) -> None:
        self.kind = kind

    def describe(self) -> str:
        return self.kind.__name__

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        if not isinstance(other, Typed) or other.kind is not self.kind:
            return None
        return self if self.ending in (None, other.ending) else Typed(self.kind)


class Const(Typed):
    """None, a bool, a number, a string, bytes, a range or the ellipsis."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.kind = type(value)

    def describe(self) -> str:
        text = repr(self.value)
        return text if len(text) <= 40 else text[:36] + "..." + text[-1]

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        if not isinstance(other, Typed) or other.kind is not self.kind:
            return None
        return self if isinstance(other, Const) and other.value == self.value else Typed(self.kind)


MAX_INT = 2 ** 64
MAX_TEXT = 10_000


def constant(value: object) -> Typed:
    """A Const, or only its type if it is too large to keep folding."""
    if type(value) is int and abs(value) > MAX_INT or (type(value) is str or type(value) is bytes) and (
            len(value) > MAX_TEXT):
        return Typed(type(value))
    return Const(value)


def is_none(value: Value | None) -> bool:
    """Whether an argument is None or was left out."""
    return value is None or isinstance(value, Const) and value.value is None


def known_int(value: Value | None) -> int | None:
    return int(value.value) if isinstance(value, Const) and isinstance(value.value, int) else None


def known_str(value: Value | None) -> str | None:
    return value.value if isinstance(value, Const) and isinstance(value.value, str) else None


def ending_of(value: Value) -> Ending | None:
    text = known_str(value)
    return value.ending or (None if text is None else Ending(text, value.origin, whole=True))


def ending_in(result: Value, ending: Ending | None) -> Value:
    """Say how a string or a path that was just made ends."""
    if ending is None or not ending.text:
        return result
    result = Kind() if isinstance(result, Unknown) else result
    result.ending = ending
    return result


def int_value(number: int | None) -> Typed:
    return Typed(int) if number is None else constant(number)


def bool_value(verdict: bool | None) -> Typed:
    return Typed(bool) if verdict is None else Const(verdict)
