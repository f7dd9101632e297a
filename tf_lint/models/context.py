"""What a model may ask of the evaluator that runs it."""
from __future__ import annotations

import enum
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tf_lint.api.releases import FIRST_WITH_KERAS_3, Release
from tf_lint.api.table import Keras, Table, table_for
from tf_lint.models.violations import Violation
from tf_lint.settings import Migration
from tf_lint.values.base import Holder, Value
from tf_lint.values.callables import Arguments
from tf_lint.values.containers import Container, Items, List, Use
from tf_lint.values.heap import Heap


class Mode(Value, enum.Enum):
    EAGER = enum.auto()
    GRAPH = enum.auto()
    EITHER = enum.auto()


@dataclass(frozen=True)
class Switches:
    """Global settings that change TensorFlow's rules. One that a file names may be on anywhere in it."""

    numpy_behavior: bool
    eager_functions: bool
    version_1_shapes: bool
    float_policy: bool
    data_format: bool
    argument_scopes: bool
    sessions: bool
    reuses_variables: bool
    initializes_by_hand: bool
    standalone_keras: bool
    patches_libraries: bool
    tapes: bool
    keras: frozenset[int]
    """The generations of Keras that may be in use: 1 is that of TensorFlow 1, which builds graphs."""

    @classmethod
    def named_by(cls, words: Collection[str], table: Table, keras: int | None) -> Switches:
        def named(*names: str) -> bool:
            return any(name in words for name in names)

        return cls(
            named("experimental_enable_numpy_behavior", "enable_numpy_behavior"),
            named("run_functions_eagerly", "experimental_run_functions_eagerly", "enable_debug_mode", "run_eagerly",
                  "dynamic"),
            named("disable_v2_behavior", "disable_v2_tensorshape") or table.release.major == 1,
            named("set_floatx", "set_global_policy", "set_dtype_policy", "mixed_precision"),
            named("set_image_data_format", "set_image_dim_ordering"),
            named("arg_scope"),
            named("Session", "InteractiveSession"),
            named("reuse", "reuse_variables", "AUTO_REUSE", "make_template"),
            named("assign", "initialized_value", "load", "control_dependencies"),
            named("import keras"),
            named("import as tensorflow"),
            named("GradientTape"),
            _generations(table, keras, named),
        )

    def only_keras(self, *generations: int) -> bool:
        return self.keras.issubset(generations)

    def table_for(self, release: Release, chosen: int | None) -> Table:
        """Only the setting makes tf-keras certain: the code may switch it on too late, or not always."""
        certain = chosen == 2 and 3 not in self.keras
        return table_for(release, Keras.BUNDLED if 2 not in self.keras else Keras.TF_KERAS if certain else Keras.EITHER)

    @property
    def traced_mode(self) -> Mode:
        return Mode.EITHER if self.eager_functions else Mode.GRAPH


def _generations(table: Table, chosen: int | None, named: Callable[..., bool]) -> frozenset[int]:
    if table.release.major == 1:
        return frozenset({1})
    # Keras 2 grew out of the older one bit by bit, and goes back to its ways without eager execution.
    legacy = frozenset({1, 2} if not table.modern or named("disable_v2_behavior", "disable_eager_execution") else {2})
    if table.release < FIRST_WITH_KERAS_3:
        return legacy
    if named("TF_USE_LEGACY_KERAS") or chosen == 2 or named("tf_keras"):
        return legacy | {3} if named("import keras") or named("tf_keras") and named("keras") else legacy
    return frozenset({3})


@dataclass
class Trace:
    """The outermost function that is being traced."""

    place: object
    began: int
    uncertainty: int
    made_variables: bool = False
    is_second: bool = False


class LongLoop(NamedTuple):
    """The innermost loop of Python that has many turns."""

    began: int
    counters: Sequence[Value]


class Context(Protocol):
    heap: Heap
    table: Table
    switches: Switches
    library: Holder
    """The libraries' global state."""
    defers: bool
    """Whether the program has begun a graph that runs later."""
    began: int
    """When the code that is being checked started. Older objects may have been changed by code that we never see."""
    trace: Trace | None
    long_loop: LongLoop | None
    autograph: bool | None
    """Whether AutoGraph converts the code that is running. None if that is not known."""
    appended: list[tuple[List, Value, object]] | None
    """Within a traced loop, each list that gets an item, with the item and the place."""
    migration: Migration | None
    saved_paths: dict[str, str]
    """The new ending for each path that Keras 3 refuses to save to."""
    loaded_paths: set[str]

    @property
    def uncertainty(self) -> int:
        """The number of undecided tests and loops that the evaluation is within."""

    def mentions(self, word: str) -> bool:
        """Whether the file, or in a migration the program, uses this attribute, keyword or function."""

    def defines(self, name: str) -> bool:
        """Whether it has a function, or sets an attribute, of this name."""

    @property
    def called_name(self) -> str:
        """The last name in the call that is being evaluated, for aliases that were once different objects."""

    @property
    def runs_eagerly(self) -> bool:
        """Certainly, so that no other module can have switched that off."""

    @property
    def has_version_2_behavior(self) -> bool:
        """Whether nothing suggests that another module has switched it off."""

    def doubt_defaults(self) -> None:
        """From here on, the program may run with the behaviour of version 1."""

    @property
    def place(self) -> object:
        """The origin of what is being evaluated."""

    def take_step(self) -> bool:
        """Count a step against the budget, and tell whether it was there to spend."""

    def parameters_of(self, function: Value) -> Sequence[str] | None:
        """For the user's own function or method, the names of its parameters, with `self`."""

    def requires(self, function: Value, parameter: str) -> bool:
        """Whether the user's own function or method has this parameter, with no default."""

    @property
    def mode(self) -> Mode:
        ...

    def set_mode(self, mode: Mode) -> None:
        """Change the mode for the rest of the program."""

    def in_mode(self, mode: Mode | None, autograph: bool | None = None) -> AbstractContextManager[None]:
        """Run callbacks in another mode, or with None in this one, and with or without AutoGraph."""

    def call(self, function: Value, arguments: Arguments) -> Value:
        """Raises BindError if the arguments certainly do not fit."""

    def rehearse(self, work: Callable[[], object]) -> bool:
        """Whether `work` would run without a fault. It leaves no trace."""

    def either(self, arms: Sequence[Callable[[], Value]]) -> Value:
        """Run arms of which the call's first argument picks one."""

    def report(self, violation: Violation) -> None:
        """For a violation after which the result still has a meaning. Otherwise raise it."""

    def misuse(self, container: Container, use: Use, text: str) -> None:
        """Say that Python raises here because of how the container is used."""

    def iterate(self, value: Value) -> Items:
        ...

    def attribute(self, value: Value, name: str) -> Value:
        ...

    def has_attribute(self, value: Value, name: str) -> bool | None:
        ...

    def set_attribute(self, value: Value, name: str, content: Value) -> None:
        ...

    def sets_attribute(self, name: str) -> bool:
        """Whether the file gives any object an attribute of this name."""

    def is_instance(self, value: Value, cls: Value) -> bool | None:
        """For the user's own classes and instances."""

    def super_object(self, *explicit: Value) -> Value:
        ...

    def forget_variables(self) -> None:
        """The program has reached its variables by other means than their names."""


class Scoped(Value):
    """A library's context manager. Its block runs in `mode`, if that is set."""

    def __init__(self, entered: Value, mode: Mode | None = None) -> None:
        self.entered = entered
        self.mode = mode

    def enter(self, ctx: Context) -> None:
        pass

    def leave(self, ctx: Context) -> None:
        pass
