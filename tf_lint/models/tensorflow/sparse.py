"""The few sparse tensors whose dense shape is known to depend on the data."""
from __future__ import annotations

from tf_lint.models.context import Context, Mode
from tf_lint.models.registry import model
from tf_lint.values.base import UNKNOWN, Kind, Value
from tf_lint.values.containers import List, Tuple
from tf_lint.values.shapes import Dynamic
from tf_lint.values.tensors import Liveness, Tensor


class Decoded(Kind):
    """A sparse matrix of labels that a graph computes from its inputs."""


@model("tf.nn.ctc_greedy_decoder", ignores="*")
def greedy_decoder(ctx: Context, inputs: Tensor, /) -> Value:
    varies = ctx.mode is Mode.GRAPH and inputs.liveness is Liveness.FROM_INPUT  # A constant would be folded.
    return Tuple((List((Decoded() if varies else UNKNOWN,)), Tensor(None, (None, 1))))


@model("tf.sparse.to_dense", ignores="*")
def to_dense(sp_input: Value, /) -> Tensor:
    return Tensor("int64", (Dynamic(), Dynamic())) if isinstance(sp_input, Decoded) else Tensor()
