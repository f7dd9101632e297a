"""`tf.data` datasets and their iterators."""
from __future__ import annotations

from tf_lint.values.base import UNKNOWN, Opaque, Value
from tf_lint.values.heap import Joiner

ENDLESS = -1


class Dataset(Value):
    used_as_dataset = True
    batches: tuple[object, tuple[int, ...]] = (None, ())
    """The symbol of its batch axis, with the size of the first batch, and of the last if that is smaller."""

    def __init__(self, element: Value = UNKNOWN, version: int | None = None, length: int | None = None) -> None:
        self.element = element
        """A structure of tensors, with the static shapes that a traced callback sees. It is never handed out."""
        self.version = version
        """1 or 2. None where that is open, or where only an annotation says that this is a dataset."""
        self.length = length
        """The number of elements, which may be ENDLESS."""

    def describe(self) -> str:
        return "a dataset" if self.element is UNKNOWN else f"a dataset of {self.element.describe()}"

    def join(self, other: Value, joiner: Joiner) -> Value | None:
        if isinstance(other, Opaque) and other.used_as_dataset:
            return other
        if not isinstance(other, Dataset):
            return None
        element = joiner.join(self.element, other.element)
        version = self.version if self.version == other.version else None
        length = self.length if self.length == other.length else None
        if element is self.element and (version, length) == (self.version, self.length) and not self.batches[1]:
            return self
        joined = Dataset(element, version, length)
        joined.origin = self.origin
        return joined


class DatasetIterator(Value):
    def __init__(self, dataset: Dataset, gives_arrays: bool = False) -> None:
        self.dataset = dataset
        self.gives_arrays = gives_arrays

    def describe(self) -> str:
        return "a dataset's iterator"


class Splits(Value):
    """A dict of datasets whose keys we do not know."""
