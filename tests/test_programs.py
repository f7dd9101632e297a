"""The short programs in fixtures/programs. Each starts with a `# ---` line, and has NumPy and TensorFlow imported.

A row that ends in `# TFLnnn` must get that code, and no other row an error or a TFL6xx warning. A program raises on
real TensorFlow exactly if it has a row with an error's code.
"""
import re

import pytest

from tests.support import FIXTURES, IMPORTS, check, fix, release_of


def programs():
    for path in sorted((FIXTURES / "programs").glob("*.txt")):
        parts = re.split(r"^# --- (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for name, body in zip(parts[1::2], parts[2::2]):
            yield pytest.param(IMPORTS + body, id=f"{path.stem}: {name}")


def marks(source):
    return [(row, code) for row, line in enumerate(source.splitlines(), 1) for code in re.findall(r"# (TFL\d+)", line)]


@pytest.mark.parametrize("source", list(programs()))
def test_findings(source):
    expected = marks(source)
    found = [(finding.location.row, finding.code) for finding in check(source)]
    assert [entry for entry in found if not entry[1].startswith("TFL5") or entry in expected] == expected


@pytest.mark.parametrize("source", list(programs()))
def test_on_tensorflow(tensorflow, source):
    real = tensorflow(release_of(source))
    outcome = real.run(source)
    if not any(code[3] not in "56" for _, code in marks(source)):
        assert outcome.error is None, outcome.message
        return
    about_names = any(code in ("TFL102", "TFL103") for _, code in marks(source))
    accidents = ("Crash", "NameError", *(() if about_names else ("ImportError", "ModuleNotFoundError")))
    assert outcome.error not in (None, *accidents), outcome.message
    result = fix(source, unsafe_fixes=True)
    if not any(finding.severity == "error" for finding in result.findings):
        assert real.run(result.source).error is None, result.source
