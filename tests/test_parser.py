"""The quick way into LibCST's parser gives what LibCST's own does."""
import sys

import libcst as cst
import pytest

from tests.support import FIXTURES
from tf_lint.source.parser import parse_module


@pytest.mark.parametrize("folder", ["migration", "training"])
def test_the_trees_are_equal(folder):
    texts = [path.read_text(encoding="utf-8") for path in sorted((FIXTURES / folder).rglob("*.py"))[::4]]
    assert len(texts) >= 10
    assert [text for text in texts if not parse_module(text).deep_equals(cst.parse_module(text))] == []


@pytest.mark.parametrize("text", ["f(a=1, b)", "try: 1\nexcept: 2\nexcept A: 3\n", "x = ("])
def test_what_libcst_refuses_is_refused_and_libcst_is_left_as_it_was(text):
    with pytest.raises((cst.ParserSyntaxError, cst.CSTValidationError)):
        parse_module(text)
    assert sys.modules["libcst"] is cst
