"""A loss that expects logits gets the result of a softmax or a sigmoid.

The function is then applied twice, and the gradients all but vanish. Keras can often undo its own activation, and
warns when it does.

## Bad

```python
probabilities = tf.nn.softmax(tf.ones([4, 3]))
tf.nn.sparse_softmax_cross_entropy_with_logits([0, 1, 2, 0], probabilities)
```

## Good

```python
logits = tf.ones([4, 3])
tf.nn.sparse_softmax_cross_entropy_with_logits([0, 1, 2, 0], logits)
```
"""
from tf_lint.models.violations import ProbabilitiesAsLogits
from tf_lint.rules.rule import Rule

RULE = Rule("TFL604", "probabilities-as-logits", ProbabilitiesAsLogits, __doc__)
