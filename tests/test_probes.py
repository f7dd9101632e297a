"""One-line probes in fixtures/probes, each run eagerly and in a graph on every surveyed release.

A row that ends in a code raises, and tf-lint gives that code wherever the newest release does raise. In any other
row that runs, tf-lint knows every dtype and size of the result, unless the row ends in `vague`.
"""
import re

import pytest

from tests.oracle import RELEASES
from tests.probing import Input, Probe, inferred, is_exact, really, unsoundness
from tests.support import FIXTURES

INPUTS = [Input(name, dtype, shape, shape) for name, dtype, shape in [
    ("z", "int32", ()), ("v", "int32", (3,)), ("f", "float32", (3,)), ("m", "float32", (3, 6)),
    ("c", "float32", (2, 3, 4))]]


def rows_of(path):
    for line in path.read_text().splitlines():
        code, _, remark = line.partition("  # ")
        yield code, tuple(one for one in INPUTS if re.search(rf"\b{one.name}\b", code)), remark.split()


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("path", sorted((FIXTURES / "probes").glob("*.txt")), ids=lambda path: path.stem)
def test_probes_agree_with_tensorflow(tensorflow, path, release):
    modes = ["graph"] if release == "1.15" else ["eager", "traced"]
    rows = [(Probe(code, inputs, mode), remark) for code, inputs, remark in rows_of(path) for mode in modes]
    problems, raising = [], set()
    for (probe, remark), real in zip(rows, really(tensorflow(release), [probe for probe, _ in rows]), strict=True):
        codes, value = inferred(probe, release)
        problem = unsoundness(codes, value, real)
        wanted = [word for word in remark if word.startswith("TFL")]
        if real["error"]:
            raising.add(probe.code)
        if release == RELEASES[-1] and not problem:
            if real["error"] and wanted and codes[:1] != wanted:
                problem = f"gives {codes}, not {wanted}, for {real['error']}"
            elif not remark and (real["error"] or not is_exact(value)):
                problem = f"infers {value.describe()} for {real['error'] or real['value']}"
        if problem:
            problems.append(f"{probe}: {problem}")
    if release == RELEASES[-1]:
        problems += [f"{probe}: never raises" for probe, remark in rows
                     if "TFL" in "".join(remark) and probe.code not in raising]
    assert not problems, "\n".join(problems)
