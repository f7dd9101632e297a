"""Check released packages of real code for crashes and false errors.

    python -m tools.corpus FOLDER

The packages of corpus.tsv are installed into FOLDER if they are not there. Keep it outside the repository.
Exits 1 unless the errors are exactly those of corpus_errors.tsv, each of which was confirmed on real TensorFlow.
"""
from __future__ import annotations

import argparse
import collections
import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(__file__).resolve().parent


class Package(NamedTuple):
    folder: Path
    target: str

    def command(self, *options: str) -> list[str]:
        return [sys.executable, "-m", "tf_lint", "check", "--isolated", "--quiet",
                "--target-version", self.target, *options, str(self.folder)]

    def lines(self) -> int:
        return sum(path.read_bytes().count(b"\n") for path in self.folder.rglob("*.py"))


def read_table(name: str) -> list[dict[str, str]]:
    with open(TOOLS / name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def packages(root: Path) -> list[Package]:
    found = []
    for row in read_table("corpus.tsv"):
        folder = root.resolve() / row["package"].partition("==")[0]
        if not folder.exists():
            subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile",
                            "--target", str(folder), row["package"]], check=True)
        found.append(Package(folder, row["target_version"]))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    root = parser.parse_args().folder.resolve()
    confirmed = {(row["place"], row["code"]) for row in read_table("corpus_errors.tsv")}
    errors = {}
    for package in packages(root):
        run = subprocess.run(
            package.command("--no-cache", "--output-format", "json", "--exit-zero"), stdout=subprocess.PIPE, check=True
        )
        findings = json.loads(run.stdout)
        counts = collections.Counter(finding["code"] for finding in findings)
        print(
            f"{package.folder.name}: {package.lines():,} lines",
            *(f"{n} {code}" for code, n in sorted(counts.items())),
            sep=", ",
            flush=True,
        )
        for finding in findings:
            place = f"{Path(finding['filename']).relative_to(root).as_posix()}:{finding['location']['row']}"
            if finding["severity"] == "error":
                errors[place, finding["code"]] = finding["message"]
            elif finding["code"].startswith("TFL6"):
                print("warning:", place, finding["code"], finding["message"])
    for key in sorted(errors.keys() - confirmed):
        print("not confirmed:", *key, errors[key])
    for key in sorted(confirmed - errors.keys()):
        print("no longer found:", *key)
    return int(errors.keys() != confirmed)


if __name__ == "__main__":
    sys.exit(main())
