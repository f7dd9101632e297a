"""The analysis reaches other modules only through a loader."""
from tf_lint import Settings, engine
from tf_lint.source.text import Source


class Loader:
    def __init__(self, **modules):
        self.modules = modules
        self.reads = []

    def load(self, name, importer):
        if name not in self.modules:
            return None
        self.reads.append(Source(self.modules[name], name + ".py"))
        return self.reads[-1]


def test_values_cross_modules_and_the_fault_is_the_callers():
    loader = Loader(
        layers="import tensorflow as tf\nWIDTH = 3\ndef halves(x):\n    return tf.split(x, 2)\n", bad="def ("
    )
    source = Source("import bad, missing\nfrom layers import *\nhalves(tf.ones([WIDTH]))\n", "main.py")
    assert [(finding.code, finding.location.row) for finding in engine.check(source, Settings(), loader)] == [
        ("TFL301", 3)
    ]
    assert [read.filename for read in loader.reads] == ["bad.py", "layers.py"]
    assert engine.check(source, Settings()) == []
