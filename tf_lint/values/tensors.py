"""Tensors, NumPy arrays, and the objects that describe them."""
from __future__ import annotations

import enum
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tf_lint.values.base import MISSING, Const, Holder, Kind, Unknown, Value, clock
from tf_lint.values.dtypes import DTypeName
from tf_lint.values.heap import Heap, Joiner
from tf_lint.values.shapes import MAX_RANK, Dim, Dims, Shape, join_shapes, show_shape, without_dynamic


if TYPE_CHECKING:
    from tf_lint.values.graphs import Step

S = TypeVar("S", bound="Shaped")

_NEGLIGIBLE = 0.01


class Labels(NamedTuple):
    """Whole numbers from `low` up to, and without, `high`."""

    low: int
    high: int
    draws: int | None = None
    """How many were drawn at random. None if the highest is certainly among them."""

    def reach(self, limit: int) -> bool:
        """Whether one of them is `limit` or more, short of a fluke."""
        if limit >= self.high:
            return False
        share_below = max(limit - self.low, 0) / (self.high - self.low)
        return self.draws is None or share_below ** min(self.draws, 10 ** 6) < _NEGLIGIBLE


class Liveness(enum.IntEnum):
    """Whether a tensor is certain to have no value yet."""

    UNKNOWN = 0
    IN_GRAPH = 1
    FROM_INPUT = 2
    """It also depends on what the graph receives, so that no constant folding can give it one."""


class Activation(NamedTuple):
    name: str
    origin: object


class Shaped(Value, Holder):
    """A tensor or an array. Its attributes are its slots, because `set_shape` changes a tensor in place."""

    unranked = False
    """Whether TensorFlow itself does not know the rank."""
    source: Value | None = None
    """The value that a model's parameter converted it from."""
    labels: Labels | None = None
    activation: Activation | None = None
    """The softmax or sigmoid that made it."""
    last_step_of: object = None
    """The origin of the recurrent layer that dropped its time axis. The layer's rule says True."""
    name: str | None = None
    lifted = False
    """Whether it was just given an axis of size 1, so that broadcasting it is meant."""
    suspicion: Exception | None = None
    """What to report if it is reduced to a loss."""
    step: Step | None = None
    """For a tensor of a graph that runs later, how it is computed."""
    output: tuple[Hashable, ...] = ()
    """Which of the step's results it is."""
    symbolic = False
    """Whether it comes from `keras.Input`."""
    liveness = Liveness.UNKNOWN
    computed_at: float = -1
    """When an operation made it, where that matters."""
    promotes = False
    """Whether its operators are those of Keras 3, which accept mixed dtypes."""

    def __init__(self, dtype: DTypeName = None, shape: Shape = None, content: Dims | None = None) -> None:
        self.dtype = dtype
        self.shape = shape if shape is None or len(shape) <= MAX_RANK else None
        self.content = content
        """The elements of a short integer vector or scalar, such as the result of `tf.shape`."""
        self.born = next(clock)

    @property
    def slots(self) -> dict[Any, Any]:  # type: ignore[override]
        return self.__dict__

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)

    @property
    def scalar(self) -> Dim:
        """The value of an integer scalar."""
        return self.content[0] if self.shape == () and self.content else None

    def describe(self) -> str:
        if self.shape is None:
            return f"{self.dtype} tensor" if self.dtype else "a tensor"
        return (self.dtype or "tensor") + show_shape(self.shape)

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        if not isinstance(other, Shaped) or isinstance(self, Array) != isinstance(other, Array):
            return None
        kind = type(self) if type(self) is type(other) else Array if isinstance(self, Array) else Tensor
        dtype = self.dtype if self.dtype == other.dtype else None
        joined = kind(dtype, join_shapes(self.shape, other.shape), join_shapes(self.content, other.content))
        joined.unranked, joined.origin = self.unranked and other.unranked, self.origin
        joined.symbolic, joined.promotes = self.symbolic and other.symbolic, self.promotes or other.promotes
        joined.labels = self.labels if self.labels == other.labels else None
        joined.activation = self.activation if self.activation == other.activation else None
        joined.lifted, joined.liveness = self.lifted or other.lifted, min(self.liveness, other.liveness)
        return self if self._facts() == joined._facts() else joined

    def _facts(self) -> tuple[object, ...]:
        return (type(self), self.dtype, self.shape, self.content, self.unranked, self.symbolic, self.promotes,
                self.labels, self.activation, self.lifted, self.suspicion, self.step, self.source, self.liveness)

    def join_slot(self, key: Hashable, first: Any, second: Any, joiner: Joiner) -> Any:
        if key in ("unranked", "labels"):
            return False if key == "unranked" else None
        return None if MISSING in (first, second) else join_shapes(first, second)


class Tensor(Shaped):
    @property
    def hashes_by_identity(self) -> bool:
        """One without a step may be a join, and so any of several."""
        return self.step is not None and not self.weak

    def forget(self, heap: Heap) -> Iterable[Value]:
        if self.unranked:
            heap.write(self, "unranked", False)
        elif self.shape != without_dynamic(self.shape):
            heap.write(self, "shape", without_dynamic(self.shape))
        return ()


class Variable(Tensor):
    pass


class Array(Shaped):
    """A NumPy array or scalar."""

    def describe(self) -> str:
        return super().describe().replace("a tensor", "an array").replace("tensor", "array")

    def forget(self, heap: Heap) -> Iterable[Value]:
        if self.content is not None:
            heap.write(self, "content", None)
        if self.labels is not None:
            heap.write(self, "labels", None)
        return ()


def unranked_tensor(dtype: DTypeName) -> Tensor:
    tensor = Tensor(dtype)
    tensor.unranked = True
    return tensor


def same_values(result: S, source: Value) -> S:
    """Mark `result` as holding what `source` holds, in another dtype or shape."""
    if isinstance(source, Shaped):
        result.labels = source.labels if result.dtype not in ("bool", "string") else None
        result.activation = source.activation
    return result


def like(tensor: Shaped, dtype: DTypeName) -> Tensor:
    """The result of an elementwise operation."""
    return unranked_tensor(dtype) if tensor.unranked else Tensor(dtype, tensor.shape)


class Dimension(Const):
    """An item of a TensorShape: an int, or under version 1 behaviour an object that acts like one."""


class PlainSize(Const):
    """An item of a shape that is certainly a plain int or None."""


class ShapeItem(Kind):
    """An item of a shape of which nothing is known."""


class OpenDimension(Unknown):
    """An item of a TensorShape that is None, or under version 1 behaviour an object that holds None."""

    def describe(self) -> str:
        return "None"


class TensorShape(Value):
    def __init__(self, shape: Shape, unranked: bool = False) -> None:
        self.shape = shape
        self.unranked = unranked

    def describe(self) -> str:
        return f"TensorShape({show_shape(self.shape)})"

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        if not isinstance(other, TensorShape):
            return None
        shape, unranked = join_shapes(self.shape, other.shape), self.unranked and other.unranked
        return self if (shape, unranked) == (self.shape, self.unranked) else TensorShape(shape, unranked)


class TensorSpec(Value):
    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor
        """A tensor such as tracing makes from the spec."""

    def describe(self) -> str:
        return f"TensorSpec({self.tensor.describe()})"
