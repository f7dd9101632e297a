SOURCE = """\
import tensorflow as tf
def flat(x):
    rows = tf.reshape(x, [x.shape[0], -1])
    return rows
images, count = tf.zeros([8, 28, 28, 1]), 3
maps = tf.keras.layers.Conv2D(16, 3)(images)
flat(images), flat(maps)
edges = tf.image.sobel_edges(maps)
data = tf.data.Dataset.from_tensor_slices(images).batch(3)
tf.matmul(images, maps)
"""


def test_shapes(project, cli):
    project("model.py", SOURCE)
    status, output, summary = cli("shapes", "model.py")
    assert [line.partition("  #")[0].rstrip() for line in output.splitlines()] == SOURCE.splitlines()
    assert [line.partition("  # ")[2] for line in output.splitlines()] == [
        "", "", "rows: float32[8, 784] | float32[8, 10816]", "", "images: float32[8, 28, 28, 1]",
        "maps: float32[8, 26, 26, 16]", "", "lost: `tf.image.sobel_edges` has no model",
        "data: a dataset of float32[None, 28, 28, 1]",
        "fails: cannot multiply matrices of shapes [8, 28, 28, 1] and [8, 26, 26, 16]: the inner sizes 1 and 26 differ"]
    assert (status, summary.endswith("Knowledge is lost on 1 line.\n")) == (0, True)


def test_shapes_of_a_bad_file(project, cli):
    project("old.py", "print 'tf'\n")
    status, output, _ = cli("shapes", "old.py")
    assert (status, output[:45]) == (1, "old.py:1:1: TFL001 this is Python 2 source, w")
    assert cli("shapes", "gone.py")[0] == 2
