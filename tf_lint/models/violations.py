"""The ways in which a program can break a library's rules. Each rule handles some of these types."""
from __future__ import annotations

import enum
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from tf_lint.models.remedies import Remedy
from tf_lint.values.base import Value


class Note(NamedTuple):
    origin: object
    text: str


def about(value: Value, subject: str) -> Note:
    """A note for the place where the value was made."""
    return Note(value.origin, f"{subject} is {value.describe()}, from here")


class Violation(Exception):
    raises: frozenset[str] = frozenset({
        "TypeError", "ValueError", "LookupError", "IndexError", "KeyError",
        "OpError", "InvalidArgumentError", "UnknownError", "InternalError"})
    """The exceptions, with their bases, that an `except` might name to catch it."""
    concerns_api: ClassVar[bool] = False
    """Whether it depends on the release, so that any version test around it may be its guard."""
    concerns_values: ClassVar[bool] = False
    """For one that concerns the API, whether a test on the values may rule it out too."""
    while_tracing: ClassVar[bool] = False
    depends_on_order = False
    """Whether it holds only if the code runs after the whole module has."""
    api: str | None = None
    """The library function whose model raised it."""
    cause: Note | None = None
    """Another place that is to blame. The message is worded to go on with its line, and is given once for it."""
    place: object = None
    """A part of the failing expression that is more to the point than the whole."""
    remedy: Remedy | None = None
    replayed = False
    """Whether it arose from running a graph that was built elsewhere."""

    def __init__(self, message: str, help: str = "", notes: Sequence[Note] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.help = help
        self.notes = notes

    def topic(self) -> type:
        """A place gets one finding for each topic."""
        return type(self)


class ShapeMismatch(Violation):
    pass


class DTypeMismatch(Violation):
    pass


class NotATensor(Violation):
    """A value that cannot be converted to a tensor."""


class FloatAsSize(Violation):
    pass


class IndexOutOfRange(Violation):
    pass


class LayerInput(Violation):
    raises = Violation.raises | {"RuntimeError"}


class ModelInput(Violation):
    pass


class LossLabels(Violation):
    pass


class SampleCounts(Violation):
    pass


class FeedShape(Violation):
    pass


class UnfedPlaceholder(Violation):
    pass


class TensorAsFeed(Violation):
    pass


class DataAsFetch(Violation):
    pass


class UninitializedVariable(Violation):
    raises = frozenset({"FailedPreconditionError", "NotFoundError", "OpError"})


class Suspect(Violation):
    """Code that runs. It is reported only if every evaluation of its place looks wrong."""

    raises = frozenset()


class OuterBroadcast(Suspect):
    pass


class ReshapedBatch(Suspect):
    pass


class UnitAxis(Suspect):
    pass


class ProbabilitiesAsLogits(Suspect):
    pass


class AxisOutOfRange(Violation):
    pass


class UnevenSplit(Violation):
    sizes: Sequence[int] = ()
    """As many pieces, as nearly equal as they can be."""


class SplitSizes(Violation):
    pass


class SplitCount(Violation):
    pass


class LegacySplit(Violation):
    renames: Mapping[str, str] = {}
    """Today's keyword for each old one."""
    old_order = False
    can_mend = True


class UnstackNum(Violation):
    may_be_axis = False


class UnstackUnknownSize(Violation):
    pass


class UnpackCount(Violation):
    pass


class SignatureMismatch(Violation):
    signature: Value | None = None
    """What `fn` returns, as a structure of dtypes."""
    parameter = "dtype"
    only_repair = True
    wraps_declared = False
    """Whether `fn` returns the declared structure inside a list or tuple of one."""


class DeprecatedSignatureKeyword(Violation):
    concerns_api = True


class ElemsRepair(enum.Enum):
    UNWRAP = enum.auto()
    STACK = enum.auto()
    CONVERT = enum.auto()


class ListAsElems(Violation):
    repair: ElemsRepair | None = None


class ElemsShape(Violation):
    pass


class CallbackParameters(Violation):
    raises = Violation.raises | {"AttributeError"}


class AccumulatorMismatch(Violation):
    pass


class ElementMisuse(Violation):
    raises = Violation.raises | {"AttributeError"}


class DatasetSource(Violation):
    pass


class PaddedBatch(Violation):
    pass


class GeneratorMismatch(Violation):
    pass


class PyFunctionOutputs(Violation):
    pass


class DatasetCombination(Violation):
    raises = Violation.raises | {"AttributeError"}


class CallbackResult(Violation):
    raises = Violation.raises | {"AttributeError"}


class DatasetAsArray(Violation):
    raises = Violation.raises | {"AttributeError"}


class LegacyDatasetMember(Violation):
    raises = frozenset({"AttributeError"})
    concerns_api = True
    replacement: str | None = None
    """The function of `tf.compat.v1.data` that does the job here."""
    is_method = False
    certain = True
    """False where only its use says that the value is a dataset."""

    def topic(self) -> type:
        return LegacyDatasetMember


class RemovedDatasetMember(LegacyDatasetMember):
    pass


class DeprecatedDatasetMember(LegacyDatasetMember):
    pass


class ReboundFunction(Violation):
    raises = frozenset({"TypeError"})
    depends_on_order = True


class ReboundBuiltin(Violation):
    raises = frozenset({"TypeError", "NameError", "UnboundLocalError"})
    depends_on_order = True
