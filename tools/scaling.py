"""CPU time and peak memory of a check of one project, and of one that is ten times its size.

    python -m tools.scaling FOLDER

The large one has ten renamed copies of a package of the corpus in FOLDER, each of which imports the one before.
"""
from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from tools.measuring import measure
from tools.corpus import Package, packages

PACKAGE, MODULE = "stable-baselines", "stable_baselines"


def build(original: Path, folder: Path, copies: int) -> None:
    for copy in range(copies):
        for path in original.rglob("*.py"):
            text = path.read_text(encoding="utf-8").replace(MODULE, f"{MODULE}{copy}")
            if copy and path == original / "__init__.py":
                text += f"\nimport {MODULE}{copy - 1}\n"
            target = folder / f"{MODULE}{copy}" / path.relative_to(original)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    package = next(one for one in packages(parser.parse_args().folder) if one.folder.name == PACKAGE)
    print("| Lines | CPU time | Peak |\n|---|---|---|")
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            project = Package(Path(folder), package.target)
            build(package.folder / MODULE, project.folder, copies)
            cost = measure(project.command("--no-cache", "--jobs", "1"))
            print(f"| {project.lines():,} | {cost.seconds:.1f} s | {cost.megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
