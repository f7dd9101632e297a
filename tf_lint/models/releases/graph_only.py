"""API of version 1 that refuses to run eagerly."""
from __future__ import annotations

from tf_lint.models.context import Context
from tf_lint.models.registry import each
from tf_lint.models.releases.calls import LibraryCall, check
from tf_lint.models.releases.violations import GraphOnly
from tf_lint.models.remedies import SwitchOffEagerExecution

FUNCTIONS = [*each("tf", "gradients hessians"), *each("tf.compat.v1", """
    placeholder sparse_placeholder gradients hessians data.make_initializable_iterator metrics.accuracy metrics.auc
    metrics.mean metrics.precision metrics.recall summary.FileWriter summary.merge_all train.import_meta_graph
    train.start_queue_runners train.string_input_producer
""")]


def refuse_eagerly(ctx: Context, subject: str, certain: bool = False) -> None:
    if not certain and not ctx.runs_eagerly:
        return
    since = ", which is the default since TensorFlow 2.0" * (ctx.table.release.major >= 2)
    fault = GraphOnly(f"{subject} needs a graph, but this runs eagerly{since}",
                      "call `tf.compat.v1.disable_eager_execution()` first, or port the code to `tf.function`")
    if not any(map(ctx.mentions, ("tensor.numpy", "GradientTape", "keras", "import keras", "enable_eager_execution"))):
        fault.remedy = SwitchOffEagerExecution()
    ctx.report(fault)
    ctx.doubt_defaults()  # One cause, one finding.


@check(*FUNCTIONS)
def graph_function(ctx: Context, call: LibraryCall) -> None:
    refuse_eagerly(ctx, f"`{call.api.removeprefix('tf.compat.v1.')}`")
