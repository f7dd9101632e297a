"""Write tf_lint/api/data/tensorflow.txt from real TensorFlow.

    python tools/generate_tables.py PYTHON [PYTHON ...]

Give one interpreter for each release. tf_lint/api/table.py describes the format.
"""
from __future__ import annotations

import argparse
import itertools
import json
import subprocess
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
TABLE = TOOLS.parent / "tf_lint" / "api" / "data" / "tensorflow.txt"

Survey = dict[str, dict[str, str]]


def introspect(python: str) -> tuple[str, Survey]:
    run = subprocess.run([python, str(TOOLS / "introspect.py")], capture_output=True, text=True)
    if run.returncode:
        raise SystemExit(f"{python} could not survey TensorFlow:\n{run.stderr[-2000:]}")
    result = json.loads(run.stdout)
    return result["release"], result["table"]


def by_range(values: dict[str, str | None]) -> dict[str, str]:
    """Merge neighbouring releases that hold the same value."""
    ranges = {}
    for value, group in itertools.groupby(values, key=values.get):
        releases = list(group)
        if value is not None:
            ranges[releases[0] if len(releases) == 1 else f"{releases[0]}-{releases[-1]}"] = value
    return ranges


def render(surveys: dict[str, Survey]) -> str:
    releases = sorted(surveys, key=lambda release: [int(part) for part in release.split(".")])
    lines = ["releases\t" + " ".join(releases)]
    for name in sorted({name for survey in surveys.values() for name in survey}):
        entries = {release: surveys[release].get(name, {}) for release in releases}
        row: dict[str, dict[str, str]] = {}
        for member in sorted({member for entry in entries.values() for member in entry}):
            for span, value in by_range({release: entry.get(member) for release, entry in entries.items()}).items():
                row.setdefault(span, {})[member] = "" if value == f"{name}.{member}" else value
        lines.append(f"{name}\t{json.dumps(row, separators=(',', ':'))}")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="+", metavar="PYTHON")
    TABLE.write_text(render(dict(map(introspect, parser.parse_args().pythons))), encoding="utf-8")


if __name__ == "__main__":
    main()
