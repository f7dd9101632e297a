"""A dataset is used as if it were an array.

It cannot be indexed, sliced, computed with or converted to a tensor, and it has no `shape` or `dtype`.

## Bad

```python
dataset = tf.data.Dataset.range(100)
training = dataset[:80]
```

## Good

```python
dataset = tf.data.Dataset.range(100)
training = dataset.take(80)
```
"""
from tf_lint.models.violations import DatasetAsArray
from tf_lint.rules.rule import Rule

RULE = Rule("TFL217", "dataset-as-array", DatasetAsArray, __doc__)
