"""Write tf_lint/api/data/tensorflow.txt from real TensorFlow.

    python tools/generate_tables.py PYTHON [PYTHON ...]

Give one interpreter for each release: `tools/make_envs.sh all` builds them.
tf_lint/api/surveys.py describes the format.
"""
from __future__ import annotations

import argparse
import itertools
import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
TABLE = TOOLS.parent / "tf_lint" / "api" / "data" / "tensorflow.txt"
LEGACY = "L"

Survey = dict[str, dict[str, str]]


def introspect(python: str, **environment: str) -> tuple[str, Survey]:
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run([os.path.abspath(python), "-B", str(TOOLS / "survey")], capture_output=True, text=True,
                             cwd=folder, env={**os.environ, **environment})
    if run.returncode:
        raise SystemExit(f"{python} could not survey TensorFlow:\n{run.stderr[-2000:]}")
    result = json.loads(run.stdout)
    return result["release"], result["table"]


def surveys_by(python: str) -> dict[str, Survey]:
    """A release with Keras 3 is surveyed again with tf-keras switched on."""
    release, table = introspect(python)
    if "tf.keras.ops" not in table:
        return {release: table}
    return {release: table, LEGACY + release: introspect(python, TF_USE_LEGACY_KERAS="1")[1]}


def by_range(values: dict[str, str | None]) -> dict[str, str]:
    """Merge neighbouring releases that hold the same value."""
    ranges = {}
    for value, group in itertools.groupby(values, key=values.get):
        releases = list(group)
        if value is not None:
            ranges[releases[0] if len(releases) == 1 else f"{releases[0]}-{releases[-1]}"] = value
    return ranges


def row_for(name: str, entries: dict[str, dict[str, str]]) -> str:
    row: dict[str, dict[str, str]] = {}
    for member in sorted({member for entry in entries.values() for member in entry}):
        for span, value in by_range({release: entry.get(member) for release, entry in entries.items()}).items():
            row.setdefault(span, {})[member] = "" if value == f"{name}.{member}" else value
    return json.dumps(row, separators=(",", ":"))


def render(surveys: dict[str, Survey]) -> str:
    releases = sorted((release for release in surveys if not release.startswith(LEGACY)),
                      key=lambda release: [int(part) for part in release.split(".")])
    with_legacy = [release for release in releases if LEGACY + release in surveys]
    lines = ["releases\t" + " ".join(releases)]
    for name in sorted({name for survey in surveys.values() for name in survey}):
        entries = {release: surveys[release].get(name, {}) for release in releases}
        legacy = {release: surveys[LEGACY + release].get(name, {}) for release in with_legacy}
        differs = any(entries[release] != entry for release, entry in legacy.items())
        lines.append("\t".join([name, row_for(name, entries), *[row_for(name, legacy)] * differs]))
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="+", metavar="PYTHON")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        parts = list(pool.map(surveys_by, parser.parse_args().pythons))
    TABLE.write_text(render({key: survey for part in parts for key, survey in part.items()}), encoding="utf-8")


if __name__ == "__main__":
    main()
