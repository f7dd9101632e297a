"""A value cannot be converted to a tensor.

A nested list must be rectangular and of one dtype, and cannot hold None or a dict.

## Bad

```python
tf.constant([[1, 2, 3], [4, 5]])
```

## Good

```python
tf.ragged.constant([[1, 2, 3], [4, 5]])
```
"""
from tf_lint.models.violations import NotATensor
from tf_lint.rules.rule import Rule

RULE = Rule("TFL313", "not-a-tensor", NotATensor, __doc__)
