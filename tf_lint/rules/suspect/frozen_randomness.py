"""Python's or NumPy's random numbers are drawn in traced code, so they are drawn once and then never change.

## Bad

```python
tf.data.Dataset.range(3).map(lambda n: n + np.random.randint(10))
```

## Good

```python
tf.data.Dataset.range(3).map(lambda n: n + tf.random.uniform((), 0, 10, tf.int64))
```
"""
from tf_lint.models.tracing.violations import FrozenRandomness
from tf_lint.rules.rule import Rule

RULE = Rule("TFL613", "frozen-randomness", FrozenRandomness, __doc__)
