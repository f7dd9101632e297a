"""Compare `tf-lint migrate` with TensorFlow's `tf_upgrade_v2`, in one run.

    python -m tools.compare_migration FOLDER

It counts the programs of fixtures/migration that print the same after each, and measures both on the packages of the
corpus in FOLDER that were written for 1.15. It exits 1 if a file that tf-lint migrated does not parse, or has a name
that real TensorFlow lacks and the report does not list.
"""
from __future__ import annotations

import argparse
import ast
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.oracle import RELEASES, Oracle
from tests.support import FIXTURES, origin_of
from tests.test_tables import FIND
from tools.measuring import measure
from tools.corpus import packages

UPGRADE = str(Path(sys.executable).with_name("tf_upgrade_v2"))


def migrate(folder: Path, source: str, *options: str) -> list[str]:
    return [
        sys.executable,
        "-m",
        "tf_lint",
        "migrate",
        "--isolated",
        "-q",
        "-j1",
        "--from",
        source,
        *options,
        str(folder),
    ]


def upgrade(folder: Path) -> list[str]:
    return [UPGRADE, "--intree", str(folder), "--inplace", "--reportfile", str(folder / "report.txt")]


def compare_programs(oracle: Oracle, scratch: Path) -> None:
    print("| From | Programs | Same output after tf_upgrade_v2 | After tf-lint |\n|---|---|---|---|")
    programs = sorted((FIXTURES / "migration").glob("*.py"))
    for release in RELEASES[:-1]:
        own = [path for path in programs if origin_of(path.read_text()) == release]
        counts = []
        for name, command in (("theirs", upgrade), ("ours", lambda folder: migrate(folder, release))):
            folder = scratch / f"{name}-{release}"
            folder.mkdir()
            for path in own:
                shutil.copy(path, folder)
            subprocess.run(command(folder), capture_output=True)
            outcomes = {path: oracle.run((folder / path.name).read_text()) for path in own}
            counts.append(sum(outcome.error is None and outcome.printed == path.with_suffix(".out").read_text()
                              for path, outcome in outcomes.items()))
        print(f"| {release} | {len(own)} | {counts[0]} | {counts[1]} |", flush=True)


def names_in(path: Path) -> Iterator[tuple[int, str]]:
    """Each dotted name that starts at an import of TensorFlow. This shares no code with the migration."""
    tree, aliases = ast.parse(path.read_bytes()), {}
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            module = getattr(node, "module", None)
            name = f"{module}.{alias.name}" if module else alias.name
            if name.partition(".")[0] == "tensorflow" and not getattr(node, "level", 0):
                aliases[alias.asname or alias.name] = "tf" + name[len("tensorflow"):]
                yield alias.lineno, aliases[alias.asname or alias.name]
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id != "tf":
            aliases.pop(node.id, None)  # A fallback: only the import is surely TensorFlow's.
    for node in ast.walk(tree):
        root, _, rest = ast.unparse(node).partition(".") if isinstance(node, ast.Attribute) else ("", "", "")
        if root in aliases and rest.replace(".", "").isidentifier() and "FLAGS" not in rest:
            yield node.lineno, f"{aliases[root]}.{rest}"


def unreported(oracle: Oracle, folder: Path, report: dict[str, list[dict]]) -> list[str]:
    names = {(str(path), row, name) for path in folder.rglob("*.py") for row, name in names_in(path)}
    question = f"# TF_USE_LEGACY_KERAS\n{FIND}\nnames = {sorted({name for *_, name in names})!r}\n"
    answer = oracle.run(question + "print('\\n' + json.dumps([name for name in names if fails(lambda: find(name))]))")
    missing = set(json.loads(answer.printed.splitlines()[-1]))
    listed = {(place["filename"], place["location"]["row"]) for place in report["left"] + report["guarded"]}
    places = [place for place in names if place[2] in missing]
    print(
        f"{folder.name}: {len({place[:2] for place in places})} lines with a missing name, {len(listed)} in the report"
    )
    return sorted(f"{path}:{row}: {name}" for path, row, name in places if (path, row) not in listed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    old = [package for package in packages(parser.parse_args().folder) if package.target == "1.15"]
    oracle, rows, gaps = Oracle(RELEASES[-1], sys.executable), [], []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        compare_programs(oracle, scratch)
        for package in old:
            theirs, ours, checked = (Path(shutil.copytree(package.folder, scratch / copy / package.folder.name))
                                     for copy in "abc")
            rows.append((package.folder.name, measure(upgrade(theirs)), measure(migrate(ours, "1.15"))))
            run = subprocess.run(migrate(checked, "1.15", "--output-format", "json"), stdout=subprocess.PIPE)
            gaps += unreported(oracle, checked, json.loads(run.stdout))
    oracle.close()
    print(
        "| Package | tf_upgrade_v2 | tf-lint | Ratio | tf_upgrade_v2 peak | tf-lint peak |\n|---|---|---|---|---|---|"
    )
    for name, theirs, ours in rows:
        print(f"| {name} | {theirs.seconds:.1f} s | {ours.seconds:.1f} s | {ours.seconds / theirs.seconds:.2f} "
              f"| {theirs.megabytes:.0f} MB | {ours.megabytes:.0f} MB |")
    print(*(f"not in the report: {gap}" for gap in gaps), sep="\n")
    return int(bool(gaps))


if __name__ == "__main__":
    sys.exit(main())
