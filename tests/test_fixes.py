"""Fixes, as text before and after."""
import pytest

from tests.support import check, fix

TF = "import tensorflow as tf\n"
DATA = TF + "ds = tf.data.Dataset.range(3)\n"
ROWS = TF + "v = tf.ones([3])\n"
OLD = "# tensorflow: 1.15\n" + ROWS
SHAPES = "tf.compat.v1.data.get_output_shapes"

SAFE = {
    "attribute": (DATA + "s = ds.output_shapes  # kept\n", DATA + f"s = {SHAPES}(ds)  # kept\n"),
    "method": (
        DATA + "i = ds.batch(2).make_one_shot_iterator()\n",
        DATA + "i = tf.compat.v1.data.make_one_shot_iterator(ds.batch(2))\n",
    ),
    "chain with comments": (
        DATA + "s = (ds  # all\n     .batch(2)  # pairs.\n     .output_shapes)\n",
        DATA + f"s = ({SHAPES}(ds  # all\n     .batch(2)  # pairs.\n     ))\n",
    ),
    "no space after keyword": (
        DATA + "def f():\n    return(ds).output_shapes\n",
        DATA + f"def f():\n    return {SHAPES}((ds))\n",
    ),
    "nested": (
        DATA + "s = ds.padded_batch(2, ds.output_shapes).output_shapes\n",
        DATA + f"s = {SHAPES}(ds.padded_batch(2, {SHAPES}(ds)))\n",
    ),
    "own spelling": (
        "import tensorflow as flow\nflow.data.Dataset.range(1).output_types\n",
        "import tensorflow as flow\nflow.compat.v1.data.get_output_types(flow.data.Dataset.range(1))\n",
    ),
    "compat.v1 spelling": (
        "import tensorflow.compat.v1 as tf\ntf.data.Dataset.range(1).output_types\n",
        "import tensorflow.compat.v1 as tf\ntf.data.get_output_types(tf.data.Dataset.range(1))\n",
    ),
    "import added once": (
        '"""Doc."""\nfrom tensorflow.data import Dataset\n\nd = Dataset.range(1)\nd.output_shapes\nd.output_shapes\n',
        f'"""Doc."""\nfrom tensorflow.data import Dataset\n{TF}\nd = Dataset.range(1)\n{SHAPES}(d)\n{SHAPES}(d)\n',
    ),
    "tf is taken": (
        "from tensorflow.data import Dataset\ndef f(tf):\n    return Dataset.range(tf).output_shapes\n",
        "from tensorflow.data import Dataset\nimport tensorflow\ndef f(tf):\n"
        "    return tensorflow.compat.v1.data.get_output_shapes(Dataset.range(tf))\n",
    ),
    "annotation": (
        TF + "def f(d: tf.data.Dataset):\n    return d.output_shapes\n",
        TF + f"def f(d: tf.data.Dataset):\n    return {SHAPES}(d)\n",
    ),
    "tfds": (
        "import tensorflow_datasets as tfds\ntfds.load('mnist')['train'].output_shapes\n",
        f"import tensorflow_datasets as tfds\n{TF}{SHAPES}(tfds.load('mnist')['train'])\n",
    ),
    "after non-ASCII text": (
        DATA + "s = '\u00e9\U0001f600', ds.output_shapes\n",
        DATA + f"s = '\u00e9\U0001f600', {SHAPES}(ds)\n",
    ),
    "signature and rename": (
        ROWS + "tf.map_fn(lambda x: [x, x], v, dtype=(tf.float32, tf.float32))\n",
        ROWS + "tf.map_fn(lambda x: [x, x], v, fn_output_signature=[tf.float32, tf.float32])\n",
    ),
    "signature on version 1": (
        OLD + "tf.map_fn(lambda x: {'a': x > 0}, v)\n",
        OLD + "tf.map_fn(lambda x: {'a': x > 0}, v, dtype={\"a\": tf.bool})\n",
    ),
    "one argument a line": (
        ROWS + "tf.map_fn(\n    lambda x: x > 0,\n    v,  # rows\n)\n",
        ROWS + "tf.map_fn(\n    lambda x: x > 0,\n    v,  # rows\n    fn_output_signature=tf.bool,\n)\n",
    ),
    "positional dtype": (
        ROWS + "tf.map_fn(abs, v, tf.float32)\n",
        ROWS + "tf.map_fn(abs, v, fn_output_signature=tf.float32)\n",
    ),
    "unwrap": (ROWS + "tf.map_fn(lambda x: x + 1, [v])\n", ROWS + "tf.map_fn(lambda x: x + 1, v)\n"),
    "unwrap keeps a comment": (
        ROWS + "tf.map_fn(lambda x: x + 1, [v  # rows\n])\n",
        ROWS + "tf.map_fn(lambda x: x + 1, [v  # rows\n][0])\n",
    ),
    "exact division in the call": (ROWS + "tf.reshape(v, [6 / 2])\n", ROWS + "tf.reshape(v, [6 // 2])\n"),
    "old order": (ROWS + "tf.split(0, 3, v, name='s')\n", ROWS + "tf.split(v, 3, 0, name='s')\n"),
    "old order with keywords": (
        ROWS + "tf.split(0, num_split=3, value=v)\n",
        ROWS + "tf.split(axis=0, num_or_size_splits=3, value=v)\n",
    ),
}

UNSAFE = {
    "fragment": (
        "# Pasted.\ndata = data.shuffle(100)\ndata = data.padded_batch(8, data.output_shapes)\n",
        f"# Pasted.\n{TF}data = data.shuffle(100)\ndata = data.padded_batch(8, {SHAPES}(data))\n",
    ),
    "fragment that starts with the fault": ("d.output_shapes\nd.batch(2)\n", f"{TF}{SHAPES}(d)\nd.batch(2)\n"),
    "division elsewhere": (ROWS + "n = 6 / 2\ntf.reshape(v, [n])\n", ROWS + "n = 6 // 2\ntf.reshape(v, [n])\n"),
    "cast in a list": (
        ROWS + "tf.stack([tf.range(3), v])\n",
        ROWS + "tf.stack([tf.cast(tf.range(3), tf.float32), v])\n",
    ),
    "sizes": (TF + "tf.split(tf.ones([30]), 4)\n", TF + "tf.split(tf.ones([30]), [8, 8, 7, 7])\n"),
    "axis": (TF + "tf.unstack(tf.ones([5, 3]), -1)\n", TF + "tf.unstack(tf.ones([5, 3]), axis=-1)\n"),
}

WITHHELD = {
    "another call is right": TF + "def f(x):\n    return tf.split(x, 2)\nf(tf.ones([3]))\nf(tf.ones([4]))\n",
    "calls need different fixes": TF + "def f(x):\n    return tf.split(x, 2)\nf(tf.ones([3]))\nf(tf.ones([5]))\n",
    "also called with an iterator": DATA + "def f(d):\n    return d.output_shapes\nf(ds)\nf(iter(ds))\n",
    "a comment would be lost": ROWS + "tf.map_fn(abs, v, fn_output_signature=(tf.int32,  # why\n tf.int32))\n",
    "a float stays a float": ROWS + "tf.reshape(v, [6.0 / 2])\n",
    "layers from one line": TF + "net = tf.keras.Sequential([tf.keras.Input((4, 2))])\n"
    "for units in (3, 2):\n    net.add(tf.keras.layers.GRU(units))\n",
    "starred arguments": ROWS + "tf.split(*[v, 2])\n",
    "through partial": ROWS + "import functools\nfunctools.partial(tf.split, v)(2)\n",
    "no eager replacement": DATA + "ds.make_initializable_iterator()\n",
}


@pytest.mark.parametrize("before, after", SAFE.values(), ids=SAFE)
def test_safe_fix(before, after):
    result = fix(before)
    assert (result.source, result.findings) == (after, [])
    assert fix(after, unsafe_fixes=True).fixed == []


@pytest.mark.parametrize("before, after", UNSAFE.values(), ids=UNSAFE)
def test_unsafe_fix_needs_asking_for(before, after):
    assert fix(before).source == before
    result = fix(before, unsafe_fixes=True)
    assert (result.source, result.findings) == (after, [])


@pytest.mark.parametrize("source", WITHHELD.values(), ids=WITHHELD)
def test_fix_is_withheld(source):
    assert [finding.fix for finding in check(source)] == [None]


@pytest.mark.parametrize("comment", ["# noqa", "# noqa: TFL101", "#  why  # NOQA:E501,TFL1"])
def test_noqa_silences_the_fix(comment):
    source = DATA + f"ds.output_shapes  {comment}\n"
    result = fix(source)
    assert (result.source, result.findings) == (source, [])


def test_noqa_for_another_code_does_not():
    assert len(fix(DATA + "ds.output_shapes  # noqa: TFL301\n").fixed) == 1


def test_a_fix_that_would_not_parse_changes_nothing(monkeypatch):
    monkeypatch.setattr("tf_lint.fixes.names.Names.spell", lambda self, path: "not valid(")
    source = DATA + "ds.output_shapes\n"
    result = fix(source)
    assert (result.source, [finding.code for finding in result.findings]) == (source, ["TFL004", "TFL101"])
