"""Settings files, the target release, and which files are checked."""
import pytest

import tf_lint
from tests.support import FIXABLE, FIXED, UNEVEN

BOTH = UNEVEN + FIXABLE


@pytest.fixture
def reported(cli):
    def run(*arguments):
        output = cli("check", "--output-format", "concise", *arguments)[1]
        return [f"{line.partition(':')[0]} {line.split()[1]}" for line in output.splitlines()]
    return run


@pytest.mark.parametrize("name, text", [
    ("pyproject.toml", '[tool.tf-lint]\nignore = ["TFL3"]\n'),
    ("pyproject.toml", '\ufeff[tool.tf-lint]\r\nselect = ["removed-dataset-member"]\r\n'),
    ("pyproject.toml", '[tool.tf-lint.per-file-ignores]\n"src/*.py" = ["TFL301"]\n'),
    ("setup.cfg", "[metadata]\nname = 100%\n[tf-lint]\nselect =\n    TFL1  # why\n    TFL5\n"),
    ("setup.cfg", "[tf-lint]\nper_file_ignores =\n    a.py: TFL301, TFL302\n"),
])
def test_settings_file(project, reported, name, text):
    project("src/a.py", BOTH)
    project(name, text)
    assert reported() == ["src/a.py TFL101"]
    assert len(reported("--isolated")) == 2


def test_nearest_settings_win_and_options_override_them(project, reported):
    project("pyproject.toml", '[tool.tf-lint]\nignore = ["TFL101"]\n')
    project("old/setup.cfg", "[tf-lint]\nignore = TFL301\n")
    project("other/pyproject.toml", "[tool.black\n")
    project("old/a.py", BOTH)
    project("other/a.py", BOTH)
    assert reported() == ["old/a.py TFL101", "other/a.py TFL301"]
    assert reported("--select", "TFL1") == ["old/a.py TFL101", "other/a.py TFL101"]
    assert len(reported("--extend-select", "TFL")) == 4
    assert reported("--config", "old/setup.cfg") == ["old/a.py TFL101", "other/a.py TFL101"]


def test_selecting_keeps_the_findings_about_files(project, reported):
    project("a.py", "def broken(:\n")
    assert reported("--select", "TFL3") == ["a.py TFL001"]
    assert reported("--ignore", "TFL001") == []


def test_unsafe_fixes_setting(project, cli):
    project("setup.cfg", "[tf-lint]\nunsafe-fixes = yes\n")
    project("a.py", UNEVEN)
    assert cli("check", "--fix", "--no-unsafe-fixes")[0] == 1
    assert cli("check", "--fix")[0] == 0


@pytest.mark.parametrize("text, message", [
    ('[tool.tf-lint]\ntarget-verison = "2.15"', "no setting `target-verison`; did you mean `target-version`?"),
    ("[tool.tf-lint]\ntarget-version = 2.10", "write the release in quotes"),
    ("[tool.tf-lint]\nselect = [1]", "`select`: expected a list of strings"),
    ('[tool.tf-lint]\nignore = ["TFL999"]', "there is no rule `TFL999`"),
    ("[tool.tf-lint]\nunsafe-fixes = 3", "expected true or false"),
    ("[tool.tf_lint]", "the section is called `tf-lint`"),
    ("[tool.tf-lint\n", "cannot read"),
])
def test_wrong_settings(project, cli, text, message):
    project("pyproject.toml", text)
    project("a.py", FIXABLE)
    status, _, errors = cli("check", "--fix")
    assert status == 2 and message in errors and "pyproject.toml" in errors


def installed(version):
    return {f".venv/lib/python3.11/site-packages/tensorflow_cpu-{version}.dist-info/METADATA": ""}


@pytest.mark.parametrize("files, arguments, target", [
    ({"setup.cfg": "[tf-lint]\ntarget-version = 2.10"}, ["--target-version", "2.4.1"], "2.4 (from --target-version)"),
    ({"setup.cfg": "[tf-lint]\ntarget-version = 2.10", **installed("2.15.1")}, [], "2.10 (from setup.cfg)"),
    (installed("2.15.1"), [], "2.15 (installed)"),
    ({"requirements.txt": "tensorflow>=2.4", **installed("2.15.1")}, [], "2.15 (installed)"),
    ({"requirements.txt": "tensorflow<2", **installed("2.15.1")}, [], "1.15 (the newest that requirements.txt admits)"),
    ({"requirements.txt": "tensorflow-hub==0.9\nTensorFlow_GPU==2.3.4  # old"}, [], "2.3 (the newest"),
    ({"requirements.txt": "tensorflow[and-cuda]~=2.16.1; os_name == 'posix'".encode("utf-16")}, [], "2.16 (the newest"),
    ({"pyproject.toml": '[project]\ndependencies = ["tensorflow>=2,<2.13"]'}, [], "2.12 (the newest"),
    ({"pyproject.toml": '[tool.poetry.dependencies]\ntensorflow = "^1.14"'}, [], "1.15 (the newest"),
    ({"setup.cfg": "[options]\ninstall_requires =\n    tensorflow==2.8.*"}, [], "2.8 (the newest"),
    ({"setup.py": "setup(install_requires=['tensorflow <= 2.9.3'])"}, [], "2.9 (the newest"),
    ({"environment.yml": "dependencies:\n  - tensorflow=2.6"}, [], "2.6 (the newest"),
    ({"requirements.txt": "tensorflow<2", **installed("1.15.5")}, ["--isolated"], "2.22 (the newest known)"),
])
def test_target_release(project, cli, files, arguments, target):
    for name, text in {**files, "src/a.py": FIXED}.items():
        project(name, text)
    assert f"for TensorFlow {target}" in cli("check", "src", *arguments)[2]


def test_discovery(project, reported):
    for name in ("a.py", "b.txt", "made/a.py", "src/a_pb2.py", "src/keep_pb2.py", "env/lib/a.py", "vendor/deep/a.py"):
        project(name, UNEVEN)
    project("env/pyvenv.cfg", "")
    project(".gitignore", "/made/\n*_pb2.py\n\\\n")
    project("src/.gitignore", "!keep_pb2.py\n")
    project("setup.cfg", "[tf-lint]\nexclude = vendor\n")
    project("src/x", "").with_name("link.py").symlink_to("../a.py")
    assert reported() == ["a.py TFL301", "src/keep_pb2.py TFL301"]
    assert reported("src", "--exclude", "link.py") == ["src/keep_pb2.py TFL301"]
    assert reported("made", "b.txt", "vendor/deep/a.py") == ["b.txt TFL301", "made/a.py TFL301"]
    assert len(reported("--no-respect-gitignore", "--extend-exclude", "src/*")) == 2


def test_python_api():
    [finding] = tf_lint.check(FIXABLE, filename="a.py")
    assert (finding.filename, finding.location, finding.severity) == ("a.py", (2, 10), "error")
    assert tf_lint.check(FIXABLE, settings=tf_lint.Settings(target_version="1.15"))[0].code == "TFL501"
    assert tf_lint.fix("\ufeff" + FIXABLE).source == "\ufeff" + FIXED
    assert tf_lint.check("# tf-lint: noqa: TFL1\n" + FIXABLE) == []
    with pytest.raises(tf_lint.SettingsError, match="did you mean `TFL101`"):
        tf_lint.check("", settings=tf_lint.Settings(select=("TLF101",)))


@pytest.mark.parametrize("name, text", [
    ("setup.cfg", '[tf-lint]\nignore = "TFL6, TFL3"'), ("LINT.TOML", '[tool.tf-lint]\nignore = ["TFL3"]'),
])
def test_quotes_and_capitals(project, cli, name, text):
    project(name, text), project("a.py", UNEVEN)
    assert (cli("check", "--isolated")[0], cli("check", "--config", name)[0]) == (1, 0)
