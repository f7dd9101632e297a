"""The quick ways to a tree and to its positions give what LibCST's own do."""
import random
import sys

import libcst as cst
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider

from tests.support import FIXTURES
from tf_lint.source.parser import parse
from tf_lint.source.problems import InvalidSyntax
from tf_lint.source.reparsing import reparse
from tf_lint.source.text import Source
from tf_lint.source.tree import Tree

TWINS = "class A(B):\n  def f(x): return g(x)\n  def f(x): return g(x)\n" * 2 + "from a import *\nx = 1\nx = 1"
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


ROWS = ["", "x = 1", "# note", "else:", "def f():", "class C:", "@d", "y = (", ")", '"""', "if x:", "pass", "\\", "\r"]
COMMENTED = """# head
import a
class A(B):
  '''Doc.'''
  # lead
  def f(x):
    if x:
      return 1
      # deep
    # less

  # lead again
  def g(y): return y
  z = 2
  # footer

# top
def h():
  return 3
class D:
  def k(): return 4
  z = 2
w = [1,
     2]
"""


def edited(text, rng):
    """With rows added or dropped, or some characters changed."""
    starts = Source(text, "").row_starts
    start = end = rng.choice(starts)
    if rng.random() < 0.3:
        start = rng.randrange(len(text))
        return text[:start] + rng.choice(["", "a", " ", "\n", "#"]) + text[start + rng.randrange(3):]
    if rng.random() < 0.3:
        end = rng.choice([one for one in starts if one >= start][:4])
    rows = (" " * rng.choice([0, 2, 4, 6, 8]) + rng.choice(ROWS) + Source(text, "").newline
            for _ in range(rng.choice([0, 1, 1, 1, 2])))
    return text[:start] + "".join(rows) + text[end:]


@pytest.mark.parametrize("text", [COMMENTED, COMMENTED.replace("\n", "\r\n"), TEXTS[1]], ids=range(3))
def test_parsing_only_what_an_edit_touched_gives_the_tree_of_a_whole_parse(text, seed=0):
    rng, tree, reparsed = random.Random(seed), Tree(Source(text, "")), 0
    for _ in range(200):
        source = Source(edited(tree.source.text, rng), "")
        later = reparse(tree, source)
        if later is not None:
            whole, tree, reparsed = Tree(source), later, reparsed + 1
            assert tree.module.deep_equals(whole.module), source.text
            assert [(type(node), tree.span(node)) for node in tree.parsed.nodes] == [
                (type(node), whole.span(node)) for node in whole.parsed.nodes], source.text
        elif rng.random() < 0.1:
            tree = Tree(Source(text, ""))
    assert reparsed > 15
