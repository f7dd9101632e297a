import json
import shutil

import pytest

from tests.support import FIXABLE, FIXTURES, UNEVEN, notebook, run_module

SPLIT = UNEVEN.splitlines()[1]
WITH = "--baseline", "baseline.json"


def rows(cli, *options):
    return [line.split(": ")[0] for line in cli("check", "--output-format=concise", *options)[1].splitlines()]


def test_only_new_findings_fail(project, cli):
    project("a.py", UNEVEN + FIXABLE), project("b.ipynb", notebook(UNEVEN))
    status, output, summary = cli("check", *WITH, "--write-baseline")
    assert (status, output) == (0, "") and "Wrote 3 findings to baseline.json." in summary
    assert cli("check", *WITH)[:2] == (0, "")
    project("a.py", f"# New.\n{FIXABLE}\ndef f():\n    {SPLIT.replace(', ', ',')}  # Moved.\n")
    project("b.ipynb", notebook("md:New", "import tensorflow as tf", "\n" + SPLIT))
    status, output, summary = cli("check", *WITH)
    assert (status, output) == (0, "") and "The baseline hides 3 findings." in summary
    project("a.py", UNEVEN + SPLIT + "\n" + SPLIT.replace("4", "7")), project("c.py", UNEVEN)
    assert rows(cli, *WITH) == ["a.py:3:1", "a.py:4:1", "c.py:2:1"]
    assert "holds 1 finding that the code no longer has" in cli("check", *WITH)[2]


def test_format_1_stays_readable(project, tmp_path, cli):
    shutil.copytree(FIXTURES / "baselines" / "1", tmp_path, dirs_exist_ok=True)
    stored = (tmp_path / "baseline.json").read_text()
    assert len(rows(cli)) == 3 and rows(cli, *WITH) == []
    cli("check", *WITH, "--write-baseline")
    assert (tmp_path / "baseline.json").read_text() == stored


def test_writing_keeps_what_was_not_checked(project, tmp_path, cli):
    for name in "abc":
        project(f"{name}.py", UNEVEN + FIXABLE)
    cli("check", *WITH, "--write-baseline")
    project("a.py", ""), (tmp_path / "c.py").unlink()
    cli("check", *WITH, "--write-baseline", "--select=TFL3", "a.py")
    entries = json.loads((tmp_path / "baseline.json").read_text())["findings"]
    assert [(one["path"], one["code"]) for one in entries] == [
        ("a.py", "TFL101"),
        ("b.py", "TFL101"),
        ("b.py", "TFL301"),
    ]


def test_the_setting_serves_every_folder_and_flake8(project, tmp_path, monkeypatch, cli):
    project("pyproject.toml", '[tool.tf-lint]\nbaseline = "ci/known.json"\n'), project("src/a.py", UNEVEN)
    assert cli("check", "--write-baseline")[0] == 0
    project("src/a.py", UNEVEN + FIXABLE)
    monkeypatch.chdir(tmp_path / "src")
    assert rows(cli) == ["a.py:4:10"] and len(rows(cli, "--no-baseline")) == 2
    assert [line[:9] for line in run_module("flake8", "--select=TFL", "a.py").stdout.splitlines()] == ["a.py:4:10"]


@pytest.mark.parametrize("content, cause", [
    ("{", "cannot read the baseline"), ("[]", "is no baseline"), ('{"version": 2}', "needs a later tf-lint"),
    ('{"version": 1, "findings": [{"path": "a.py"}]}', "finding 1 needs"), (b"\xff{", "cannot read the baseline"),
])
def test_a_wrong_baseline_is_a_wrong_call_and_is_never_overwritten(project, cli, content, cause):
    project("a.py", UNEVEN)
    before = (path := project("baseline.json", content)).read_bytes()
    for options in ([], ["--write-baseline"]):
        status, output, errors = cli("check", *WITH, *options)
        assert (status, output, path.read_bytes()) == (2, "", before) and cause in errors


@pytest.mark.parametrize("options, cause", [
    (WITH, "make it with --write-baseline"), (["--write-baseline"], "needs a file"),
    ([*WITH, "--write-baseline", "--diff"], "does not go with"),
    (["--baseline=a.py/x", "--write-baseline"], "cannot write the baseline"),
])
def test_wrong_calls(project, cli, options, cause):
    project("a.py", UNEVEN)
    status, _, errors = cli("check", *options)
    assert status == 2 and cause in errors
