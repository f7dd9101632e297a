"""What `fit` returns, as far as the names of its metrics go."""
from __future__ import annotations

from tf_lint.api.history import KERAS_3
from tf_lint.api.rewrite import pairs
from tf_lint.models.context import Context
from tf_lint.models.registry import attribute
from tf_lint.models.releases.violations import RenamedMetric
from tf_lint.models.remedies import Respell
from tf_lint.values.base import Opaque, Value, known_str
from tf_lint.values.keras import History, Logs

_LOGGED_BEFORE_AS = pairs("acc=accuracy mean_squared_error=mse mean_absolute_error=mae")


@attribute(History, "*")
def history_attribute(ctx: Context, history: History, name: str) -> Value:
    return Logs(history.metrics) if name == "history" else Opaque()


def check_key(ctx: Context, logs: Logs, key: Value) -> None:
    text = known_str(key) or ""
    old = text.removeprefix("val_")
    new = _LOGGED_BEFORE_AS.get(old)
    if ctx.migration is not None and ctx.migration.source.major == 1 and old != "lr":
        return  # The migration renames the metric instead.
    if new in logs.metrics and old not in logs.metrics and ctx.switches.only_keras(2, 3):
        since = "TensorFlow 2.0 a metric is logged under the name that `compile` got"
    elif old == "lr" and ctx.switches.only_keras(3) and ctx.migration is not None:  # A callback could log it.
        new, since = "learning_rate", f"{KERAS_3} it has its full name"
    else:
        return
    fault = RenamedMetric(f"the history has no `{text}`: since {since}", f"use `{text.replace(old, new or '')}`")
    fault.remedy = Respell(key.origin, text, text.replace(old, new or ""), safe=True)
    ctx.report(fault)
