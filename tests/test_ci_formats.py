"""SARIF, GitHub's annotations, and users' text in every format."""
import json
import os
import re
import shutil
import urllib.parse
from pathlib import Path

import jsonschema
import pytest

from tests.support import FIXABLE, FIXED, FIXTURES, ROOT, UNEVEN, cells_of, notebook, run_module
from tf_lint.cli.formats import FORMATS

SCHEMA_VARIABLE = "TF_LINT_SARIF_SCHEMA"


def sarif(cli, *paths):
    return json.loads(cli("check", "--isolated", "--output-format=sarif", *paths)[1])


@pytest.fixture(scope="module")
def schema():
    path = Path(os.environ.get(SCHEMA_VARIABLE, ROOT / ".envs" / "sarif-2.1.0.json"))
    if SCHEMA_VARIABLE not in os.environ and not path.exists():
        pytest.skip(f"needs the schema: run tools/fetch_sarif_schema.sh, or set {SCHEMA_VARIABLE}")
    content = json.loads(path.read_bytes())
    return jsonschema.validators.validator_for(content)(content)


def test_sarif_fits_its_schema(project, tmp_path, cli, schema):
    schema.validate(sarif(cli))
    shutil.copytree(FIXTURES / "cases" / "api", tmp_path / "cases")
    project("a b.ipynb", notebook(UNEVEN, "(")), project("binary.py", b"\0")
    log = sarif(cli, ".", str(FIXTURES / "projects" / "functions"))
    schema.validate(log)
    results = log["runs"][0]["results"]
    assert sum("fixes" in one for one in results) > 3 and sum("relatedLocations" in one for one in results) > 1
    results[0]["level"] = "fatal"
    assert not schema.is_valid(log)


def test_sarif_has_the_rule_and_the_related_places(project, cli):
    project("src/a é.py", UNEVEN + UNEVEN.splitlines()[1])
    [run] = sarif(cli)["runs"]
    first, second = run["results"]
    assert run["tool"]["driver"]["rules"][first["ruleIndex"]]["name"] == "uneven-split"
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/a%20%C3%A9.py", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 38}}
    assert first["relatedLocations"][0]["physicalLocation"]["region"] == {"startLine": 2, "startColumn": 10}
    assert first["fixes"][0]["properties"] == {"applicability": "unsafe"}
    assert first["partialFingerprints"] != second["partialFingerprints"]


def apply_sarif_fixes(log):
    for result in log["runs"][0]["results"]:
        [change] = result["fixes"][0]["artifactChanges"]
        path = Path(urllib.parse.unquote(change["artifactLocation"]["uri"]))
        text = path.read_text(encoding="utf-8")
        starts = [0, *(found.end() for found in re.finditer("\n", text))]
        for one in reversed(change["replacements"]):
            start, end = (starts[one["deletedRegion"][f"{side}Line"] - 1] + one["deletedRegion"][f"{side}Column"] - 1
                          for side in ("start", "end"))
            text = text[:start] + one["insertedContent"]["text"] + text[end:]
        path.write_text(text, encoding="utf-8")


@pytest.mark.parametrize("layout", [{}, {"as_string": True, "ensure_ascii": True}])
def test_the_fixes_of_sarif_apply_to_the_files(project, cli, layout):
    old, new = (text.replace("shapes =", '"😀\\t"; shapes =') for text in (FIXABLE, FIXED))
    module, book = project("a.py", old), project("b.ipynb", notebook("md:Title", old, **layout))
    apply_sarif_fixes(sarif(cli))
    assert module.read_text(encoding="utf-8") == cells_of(book)[1] == new


def test_github(project, cli):
    project("a,b:%.py", UNEVEN.replace("4, ", "4,\n  "))
    book = project("c.ipynb", notebook("md:Title", FIXABLE))
    first, second = cli("check", "--target-version=1.15", "--output-format=github")[1].splitlines()
    assert first.startswith(
        "::error title=tf-lint (TFL301),file=a%2Cb%3A%25.py,line=2,endLine=3::a,b:%25.py:2:1: TFL301 "
    )
    assert "%0Ahelp: use a count" in first
    row = re.match(
        r"::warning title=tf-lint \(TFL501\),file=c.ipynb,line=(\d+),endLine=\1,col=15,.*cell 2, row 2: ", second
    )
    assert "output_shapes" in book.read_text().splitlines()[int(row[1]) - 1]


HOSTILE = "\x1b]0;title\x07\x9b31m\u202e\x7f"


@pytest.mark.parametrize("options", [["--output-format", name] for name in FORMATS] + [["--statistics"]], ids=str)
def test_control_codes_stay_text(project, cli, options):
    source = (
        f'{UNEVEN.rstrip()}  # {HOSTILE}\ntf.keras.Sequential().save("{HOSTILE}.x")\ntf.ones(1, **{{"{HOSTILE}": 1}})\n'
    )
    (
        project(f"a{HOSTILE}\n::error::b.py", source),
        project("b.ipynb", notebook(source, HOSTILE + "\ud800", ensure_ascii=True)),
    )
    status, output, errors = cli("check", *options)
    assert status == 1 and "TFL115" in output
    assert (output + errors).replace("\n", "").isprintable() and "\n::error::" not in output


def test_control_codes_stay_text_in_flake8(project):
    project("a.py", f'import tensorflow as tf\ntf.ones(1, **{{"{HOSTILE}": 1}})\n')
    output = run_module("flake8", "--select=TFL").stdout
    assert "\\x1b]0;title" in output and output.strip().isprintable()
