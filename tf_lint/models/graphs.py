"""Recording the operations of a deferred graph, and replaying them with the data that it is run on."""
from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping

from tf_lint.api.signature import BindError
from tf_lint.models.context import Context, Mode
from tf_lint.models.violations import Note, Suspect, Violation
from tf_lint.values.base import UNKNOWN, Unknown, Unsure, Value, clock
from tf_lint.values.callables import Arguments
from tf_lint.values.containers import AnySequence, Container, Dict, Entries, List, Repeated, Seq, Tuple, members
from tf_lint.values.graphs import Needs, Step, Substitution, Variables
from tf_lint.values.keras import KerasValue
from tf_lint.values.structure import NEST
from tf_lint.values.tensors import Tensor

DEFAULT_SESSION = "default session"
"""A key of the libraries' global state."""
_REPLAYING = "replaying"


def source(ctx: Context, tensor: Tensor, must_be_fed: bool = False) -> Tensor:
    """Make the tensor a start of a graph."""
    ctx.defers = True
    tensor.step = Step(ctx.place, must_be_fed=must_be_fed)
    return tensor


def new_variables(ctx: Context, local: bool = False, shared: bool = True) -> Variables:
    return Variables(0 if shared and ctx.switches.reuses_variables else next(clock), ctx.place, local)


def with_variables(ctx: Context, result: Value, local: bool = False, shared: bool = True) -> Value:
    """Say that computing the result reads variables that this call makes."""
    if ctx.switches.sessions and ctx.mode is not Mode.EAGER and not is_replaying(ctx):
        variables = new_variables(ctx, local, shared)
        for tensor in tensors_in([result]):
            if tensor.step is None:
                source(ctx, tensor)
            if tensor.step is not None:
                tensor.step.variables = variables
    return result


def is_replaying(ctx: Context) -> bool:
    return _REPLAYING in ctx.library.slots


def tensors_in(values: Iterable[Value]) -> Iterator[Tensor]:
    """Each container is entered once, since one may hold itself, or another many times over."""
    pending, seen = list(values)[::-1], set[Value]()
    while pending:
        value = pending.pop()
        if isinstance(value, Tensor):
            yield value
        elif isinstance(value, Container) and value not in seen:
            seen.add(value)
            pending += list(value.parts())[::-1]


def remember(ctx: Context, operate: Callable[[Arguments], Value], arguments: Arguments, needs: Needs) -> Value:
    """Apply an operation, and have its results remember how if any argument does."""
    inputs = [tensor for tensor in tensors_in(arguments.all()) if tensor.step is not None]
    if not inputs:
        return operate(arguments)
    start = next(clock)
    frozen = _substituted(arguments, lambda tensor: tensor)  # The program may go on to change a list.
    result = operate(arguments)
    step = Step(ctx.place, inputs, lambda substitute: operate(_substituted(frozen, substitute)), needs,
                _needed(inputs, arguments, needs))
    symbolic = any(tensor.symbolic for tensor in inputs)
    for path, leaf in NEST.walk(result):
        if isinstance(leaf, Tensor) and leaf.born > start:
            if leaf.step is not None and leaf.step.redo is None:
                step.variables = leaf.step.variables
            leaf.step, leaf.output = step, path
            leaf.symbolic = symbolic
            leaf.promotes = symbolic and 3 in ctx.switches.keras
    return result


def _needed(inputs: list[Tensor], arguments: Arguments, needs: Needs) -> list[Tensor]:
    if needs is Needs.FIRST:
        candidates = (
            list(tensors_in([value])) for value in (arguments.keywords.get("inputs", UNKNOWN), *arguments.positional)
        )
        inputs = next(filter(None, candidates), [])
        if all(
            isinstance(value, Tensor) for value in arguments.positional[:1]
        ):  # Only a function that reads it has it.
            inputs += tensors_in(arguments.keywords.get(name, UNKNOWN) for name in ("training", "is_training"))
    return [] if needs is Needs.PERHAPS else [tensor for tensor in inputs if not tensor.weak]


def _substituted(arguments: Arguments, substitute: Substitution) -> Arguments:
    return Arguments([replace_tensors(value, substitute) for value in arguments.positional],
                     {name: replace_tensors(value, substitute) for name, value in arguments.keywords.items()})


def replace_tensors(value: Value, substitute: Callable[[Tensor], Value]) -> Value:
    """A copy of a structure, in which all but the tensors stay as they are."""
    result: Value
    if isinstance(value, Tensor):
        return substitute(value)
    if isinstance(value, Dict):
        known, complete = value.entries
        result = Dict(Entries({key: replace_tensors(item, substitute) for key, item in known.items()}, complete))
    elif isinstance(value, Seq):
        parts = tuple(replace_tensors(item, substitute) for item in members(value.items))
        items = Repeated(parts[0], value.items.length) if isinstance(value.items, Repeated) else parts
        result = (
            Tuple(items, value.kind)
            if isinstance(value, Tuple)
            else (List if isinstance(value, List) else AnySequence)(items)
        )
    else:
        return value
    result.origin = value.origin
    return result


def detached(tensor: Tensor) -> Tensor:
    """The tensor as it is while its graph runs."""
    copy = Tensor(tensor.dtype, tensor.shape, tensor.content)
    copy.unranked, copy.origin, copy.labels = tensor.unranked, tensor.origin, tensor.labels
    copy.activation, copy.lifted, copy.name = tensor.activation, tensor.lifted, tensor.name
    copy.last_step_of, copy.suspicion, copy.liveness = tensor.last_step_of, tensor.suspicion, tensor.liveness
    return copy


def replay(ctx: Context, outputs: Value, given: Mapping[Tensor, Tensor]) -> Value:
    """What the outputs are when the graph runs on these tensors. Raises what one of its operations would."""
    results: dict[Step, Value | None] = {}
    known = dict(given)

    def redo(step: Step) -> Value | None:
        """None where the data tells nothing new."""
        if step not in results:
            changed = [compute(tensor) is not tensor for tensor in step.inputs]
            results[step] = _redo(ctx, step, lambda tensor: _running(compute(tensor))) if any(changed) else None
        return results[step]

    def compute(tensor: Tensor) -> Tensor:
        if tensor not in known:
            result = None if tensor.step is None else redo(tensor.step)
            new = tensor if result is None else NEST.at(result, tensor.output)
            known[tensor] = new if isinstance(new, Tensor) else Tensor(tensor.dtype)
            known[tensor].origin = known[tensor].origin or tensor.origin
        return known[tensor]

    with replaying(ctx):
        return replace_tensors(outputs, lambda tensor: detached(compute(tensor)))


@contextlib.contextmanager
def replaying(ctx: Context) -> Iterator[None]:
    """For code that has run before, on symbolic tensors. What it changes was changed then."""
    mark = ctx.heap.mark()
    ctx.heap.write(ctx.library, _REPLAYING, UNKNOWN)
    try:
        yield
    except Violation as violation:
        if not violation.replayed:
            violation.message = "with this data, " + violation.message
            violation.replayed, violation.remedy, violation.place = True, None, None
        raise
    finally:
        ctx.heap.undo(mark)


def _running(tensor: Tensor) -> Tensor:
    return tensor if tensor.step is None else detached(tensor)


def _redo(ctx: Context, step: Step, substitute: Substitution) -> Value:
    if step.redo is None or not ctx.take_step():
        return UNKNOWN
    try:
        return step.redo(substitute)
    except (Unsure, BindError):
        return UNKNOWN
    except Violation as violation:
        if not violation.replayed:
            violation.notes = [Note(step.place, "the operation that fails is built here"), *violation.notes]
        raise


def suspect(ctx: Context, warning: Suspect) -> None:
    """Warn where the code is written. Replaying it with a batch of one would look wrong for no reason."""
    if not is_replaying(ctx):
        ctx.report(warning)


def staying_symbolic(ctx: Context, operate: Callable[[], Value]) -> Value:
    """What Keras 3 makes of a Keras tensor is one too, however little else is known of it."""
    start = next(clock)
    result = operate()
    for tensor in tensors_in([result]):
        if not tensor.symbolic and tensor.born > start:
            source(ctx, tensor).symbolic = tensor.promotes = True
    return KerasValue() if isinstance(result, Unknown) else result
