"""The quick ways to a tree and to its positions give what LibCST's own do."""
import sys

import libcst as cst
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider

from tests.support import FIXTURES
from tf_lint.source.parser import parse
from tf_lint.source.problems import InvalidSyntax
from tf_lint.source.text import Source
from tf_lint.source.tree import Tree

TWINS = "class A(B):\n  def f(x): return g(x)\n  def f(x): return g(x)\n" * 2 + "x = 1\nx = 1"
TEXTS = [TWINS, *(path.read_text(encoding="utf-8") for path in sorted(FIXTURES.glob("migration/*.py"))[::5])]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_the_trees_and_positions_are_equal(text):
    tree = Tree(Source(text, ""))
    assert tree.module.deep_equals(cst.parse_module(text))
    places = MetadataWrapper(tree.module, unsafe_skip_copy=True).resolve(PositionProvider)
    expected = {node: [(one.line, one.column + 1) for one in (place.start, place.end)] for node, place in places.items()
                if isinstance(node, (cst.Name, cst.Call, cst.BinaryOperation, cst.BaseSmallStatement))}
    assert expected and {node: list(map(tree.source.location, tree.span(node))) for node in expected} == expected


@pytest.mark.parametrize(
    "text", ["f(a=1, b)", "try: 1\nexcept: 2\nexcept A: 3\n", "x = (", "def f(a=1, b): 1", "f(**a, b)"]
)
def test_what_libcst_refuses_is_refused_and_libcst_is_left_as_it_was(text):
    with pytest.raises(InvalidSyntax):
        parse(Source(text, ""))
    assert sys.modules["libcst"] is cst
