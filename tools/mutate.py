"""Change one size, axis or dtype at a time in whole training programs, and compare tf-lint with real TensorFlow.

    python -m tools.mutate FOLDER [--mutants N] [--seed N] [--cache FILE]

A mutant that raises counts as found if tf-lint gives any error. One that runs must get none.
"""
from __future__ import annotations

import argparse
import ast
import contextlib
import hashlib
import json
import queue
import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tests.oracle import Oracle, interpreter_for
from tests.support import errors, release_of
from tf_lint.project.workers import available_cores

OTHER_DTYPES = {"float32": ["float64", "int32"], "float64": ["int32"], "int32": ["float32", "int64"],
                "int64": ["float32", "int32"]}
NO_SIZES = {"epochs", "verbose", "seed", "random_state"}


class Mutant(NamedTuple):
    label: str
    source: str


def replacements(node: ast.AST, sizes: set[str]) -> list[str]:
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return [str(node.value + 1), *[str(node.value - 1)] * (node.value > 1)]
    if isinstance(node, ast.UnaryOp) and ast.unparse(node) == "-1":
        return ["0", "1"]
    if isinstance(node, ast.Name) and node.id in sizes and isinstance(node.ctx, ast.Load):
        return [f"({node.id} + 1)", f"({node.id} - 1)"]
    name = node.attr if isinstance(node, ast.Attribute) else getattr(node, "value", None)
    others = OTHER_DTYPES.get(name, []) if isinstance(name, str) else []
    return [ast.unparse(node).replace(name, other) for other in others]


def places(node: ast.AST, sizes: set[str]) -> Iterator[tuple[ast.expr, str]]:
    found = replacements(node, sizes)
    yield from ((node, text) for text in found)
    if not found and getattr(node, "arg", None) not in NO_SIZES:
        for child in ast.iter_child_nodes(node):
            yield from places(child, sizes)


def mutants_of(path: Path, count: int, seed: int) -> list[Mutant]:
    source = path.read_text()
    tree = ast.parse(source)
    assignments = [node for node in tree.body if isinstance(node, ast.Assign)
                   and all(isinstance(part, ast.Constant) for part in getattr(node.value, "elts", [node.value]))
                   and not isinstance(node.value, ast.List)]
    sizes = {name.id for node in assignments for name in ast.walk(node.targets[0]) if isinstance(name, ast.Name)}
    candidates = list(places(tree, sizes))
    mutants = []
    for node, text in random.Random(f"{seed} {path.name}").sample(candidates, min(count, len(candidates))):
        lines = source.split("\n")
        line = lines[node.lineno - 1]
        lines[node.lineno - 1] = line[:node.col_offset] + text + line[node.end_col_offset:]
        label = f"{path.name}:{node.lineno}: {ast.unparse(node)} -> {text} in `{line.strip()}`"
        mutants.append(Mutant(label, "\n".join(lines)))
    return mutants


def real_errors(sources: list[str], cache: dict[str, str]) -> list[str]:
    """What each program raises, or an empty string."""
    keys = {source: hashlib.sha256(source.encode()).hexdigest() for source in sources}
    for release in sorted({release_of(source) for source in sources}):
        todo = [source for source in keys if release_of(source) == release and keys[source] not in cache]
        idle: queue.Queue[Oracle] = queue.Queue()

        def run(source: str) -> None:
            oracle = idle.get()
            outcome = oracle.run(source)
            idle.put(oracle)
            cache[keys[source]] = f"{outcome.error}: {' '.join(outcome.message.split())}" if outcome.error else ""

        with contextlib.ExitStack() as stack:
            for _ in range(min(available_cores(), len(todo))):
                idle.put(stack.enter_context(contextlib.closing(Oracle(release, interpreter_for(release)))))
            with ThreadPoolExecutor(available_cores()) as pool:
                list(pool.map(run, todo))
    return [cache[keys[source]] for source in sources]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mutants", type=int, default=12, help="for each program")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, help="keeps TensorFlow's verdicts between runs")
    options = parser.parse_args()
    cache = json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    paths = sorted(options.folder.glob("*.py"))
    broken = {path.name: error for path, error in zip(paths, real_errors([path.read_text() for path in paths], cache))
              if error or errors(path.read_text())}
    mutants = [
        mutant
        for path in paths
        if path.name not in broken
        for mutant in mutants_of(path, options.mutants, options.seed)
    ]
    outcomes = real_errors([mutant.source for mutant in mutants], cache)
    if options.cache:
        options.cache.write_text(json.dumps(cache))
    missed = alarms = 0
    for mutant, error in zip(mutants, outcomes):
        findings = errors(mutant.source)
        if error and not findings:
            missed += 1
            print(f"missed {mutant.label}\n    {error[:30]} ... {error[-250:]}")
        elif findings and not error:
            alarms += 1
            print(f"FALSE ERROR {mutant.label}\n    {findings[0].location.row}: {findings[0].message}")
    for name, error in broken.items():
        print(f"NOT CLEAN {name}: {error[-300:] or 'tf-lint gives an error'}")
    raising = sum(map(bool, outcomes))
    print(f"{len(paths)} programs, {len(mutants)} mutants. Found {raising - missed} of the {raising} that raise "
          f"({1 - missed / max(raising, 1):.1%}). Errors in {alarms} of the {len(mutants) - raising} that run.")
    return int(bool(alarms or broken) or missed > 0.1 * raising)


if __name__ == "__main__":
    raise SystemExit(main())
