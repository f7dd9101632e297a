"""What a graph asks of the branches of a choice, and of a loop's variables. Eager mode asks none of it."""
from __future__ import annotations

from tf_lint.models.checks import show
from tf_lint.models.conversion import as_tensor
from tf_lint.values.base import Typed, Value, is_none
from tf_lint.values.shapes import Dynamic
from tf_lint.values.structure import NEST, show_path
from tf_lint.values.tensors import Shaped, Tensor


def _dtype_of(leaf: Value) -> str | None:
    return as_tensor(leaf).dtype if isinstance(leaf, (Shaped, Typed)) and not is_none(leaf) else None


def disagreement(first: Value, second: Value, names: tuple[str, str], types: bool = True) -> str | None:
    """A sentence on how two results differ in structure or dtype. Each name ends in a verb."""
    difference = NEST.difference(first, second, types=types)
    if difference is not None:
        return difference.explain(*names)
    for path, one in NEST.walk(first):
        other = NEST.at(second, path)
        shown = ["None" if is_none(leaf) else _dtype_of(leaf) for leaf in (one, other)]
        if None not in shown and shown[0] != shown[1]:
            return f"{names[0]} {shown[0]}{show_path(path)}, but {names[1]} {shown[1]}"
    return None


def change_of_shape(before: Value, after: Value, names: tuple[str, str]) -> str | None:
    """A loop's variable may not become less specific than it was."""
    for path, leaf in NEST.walk(before):
        old, new = as_tensor(leaf) if isinstance(leaf, (Shaped, Typed)) else None, NEST.at(after, path)
        if old is None or old.shape is None or not isinstance(new, Tensor) or new.shape is None:
            continue
        if len(old.shape) != len(new.shape) or any(
                isinstance(one, int) and isinstance(other, (int, Dynamic)) and one != other
                for one, other in zip(old.shape, new.shape)):
            return f"{names[0]} shape {show(old)}{show_path(path)}, but {names[1]} {show(new)}"
    return None
