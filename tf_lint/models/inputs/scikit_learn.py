"""scikit-learn's splits, scalers and small datasets."""
from __future__ import annotations

import math
from collections.abc import Callable

from tf_lint.models.checks import ranked
from tf_lint.models.inputs.preparing import rows_of, sample_count
from tf_lint.models.inputs.public_datasets import Record
from tf_lint.models.registry import ApiName, each, method, model
from tf_lint.values import dtypes
from tf_lint.values.base import UNKNOWN, Const, Value, known_int
from tf_lint.values.containers import List, Tuple
from tf_lint.values.tensors import Array, Labels

_SKLEARN_DATASETS = {"iris": (150, 4, 3), "digits": (1797, 64, 10), "wine": (178, 13, 3), "breast_cancer": (569, 30, 2)}


@model("sklearn.model_selection.train_test_split", ignores="random_state shuffle stratify")
def train_test_split(*arrays: Value, test_size: Value | None = None, train_size: Value | None = None) -> Value:
    count = sample_count(array for array in arrays if isinstance(array, Array))
    test, train = (
        _part_size(count, size, rounded) for size, rounded in ((test_size, math.ceil), (train_size, math.floor))
    )
    if test_size is None:
        test = _part_size(count, Const(0.25), math.ceil) if train_size is None else count and train and count - train
    if train_size is None:
        train = count and test and count - test
    return List(tuple(rows_of(array, size) if isinstance(array, Array) and array.shape else UNKNOWN
                      for array in arrays for size in (train, test)))


def _part_size(count: int | None, size: Value | None, rounded: Callable[[float], int]) -> int | None:
    if isinstance(size, Const) and size.kind is float and count is not None and 0 < size.value < 1:
        return rounded(count * size.value)
    return known_int(size)


@model(*(f"sklearn.datasets.load_{name}" for name in _SKLEARN_DATASETS))
def load_table(api: ApiName, *, return_X_y: bool = False) -> Value:
    count, width, classes = _SKLEARN_DATASETS[api.partition("load_")[2]]
    data, target = Array("float64", (count, width)), Array("int64", (count,))
    target.labels = Labels(0, classes)
    return Tuple((data, target)) if return_X_y else Record(data=data, target=target)


class Scaler(Value):
    pass


@model(*each("sklearn.preprocessing", "StandardScaler MinMaxScaler"), ignores="*")
def scaler() -> Value:
    return Scaler()


@method(Scaler, "fit_transform transform inverse_transform")
def scale(scaler: Scaler, data: Array, /) -> Array:
    return Array(data.dtype if data.dtype in dtypes.FLOATS else None, ranked(data, 2, "the data for a scaler"))
