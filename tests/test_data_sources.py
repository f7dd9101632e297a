"""Sources that need a download, against what can be had without one."""
import pytest

from tests.probing import Probe, inferred
from tests.support import codes
from tf_lint.models.inputs.public_datasets import KERAS_DATASETS


@pytest.mark.parametrize("name", KERAS_DATASETS)
def test_keras_dataset_has_the_shapes_that_keras_documents(tensorflow, name):
    documented = tensorflow("2.22").run(f"import keras\nprint(keras.datasets.{name}.load_data.__doc__)").printed
    _, parts = inferred(Probe(f"keras.datasets.{name}.load_data()", (), "eager"), "2.22")
    for part, pair in zip(("train", "test"), parts.items, strict=True):
        for letter, array in zip("xy", pair.items, strict=True):
            assert f"assert {letter}_{part}.shape == {array.shape}" in documented


MNIST_READER = """\
# tensorflow: 1.15
import tensorflow as tf
from tensorflow.examples.tutorials.mnist import input_data
data = input_data.read_data_sets("mnist", one_hot={})
images, labels = data.train.next_batch(5)
x, y = tf.placeholder(tf.float32, [5, 784]), tf.placeholder(tf.float32, [5, 10])
tf.Session().run([x, y], {{x: images, y: labels}})
"""

# The reader downloads only the files that are missing. These have its format, with blank digits.
MNIST_FILES = """\
import gzip, os, struct
os.mkdir("mnist")
for part, count in (("train", 5010), ("t10k", 10)):
    for kind, head, size in (("images-idx3", (2051, count, 28, 28), 784), ("labels-idx1", (2049, count), 1)):
        with gzip.open("mnist/%s-%s-ubyte.gz" % (part, kind), "wb") as file:
            file.write(struct.pack(">%dI" % len(head), *head) + bytes(count * size))
"""


@pytest.mark.parametrize("one_hot, error, expected", [(True, None, []), (False, "ValueError", ["TFL331"])])
def test_tutorial_mnist_reader(tensorflow, one_hot, error, expected):
    source = MNIST_READER.format(one_hot)
    assert codes(source) == expected
    outcome = tensorflow("1.15").run(MNIST_FILES + source)
    assert outcome.error == error, outcome.message
