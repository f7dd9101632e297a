"""`tf-lint shapes`."""
from __future__ import annotations

import argparse
import sys

from tf_lint import engine
from tf_lint.cli import formats
from tf_lint.cli.options import absolute, resolver_for
from tf_lint.cli.terminal import counted, printable, say
from tf_lint.project import files
from tf_lint.project.loader import ProjectLoader
from tf_lint.settings import SettingsError
from tf_lint.source.problems import SourceProblem
from tf_lint.source.text import Source, decode

_LAST_COLUMN = 72


def run(options: argparse.Namespace) -> int:
    piped = options.file == "-"
    path = absolute(options.stdin_filename or "-" if piped else options.file)
    if not piped and not path.exists():
        raise SettingsError(f"{options.file}: no such file")
    resolver = resolver_for(options)
    settings, source = resolver.settings_for(path), Source("", str(path))
    try:
        source = Source(decode(sys.stdin.buffer.read() if piped else files.read(path))[0], str(path))
        remarks = engine.shapes(source, settings, ProjectLoader())
    except SourceProblem as problem:
        sys.stdout.write(formats.full(engine.findings_for(problem, source, settings)))
        return 1
    lines = [printable(source.line(row).expandtabs()) for row in range(1, len(source.row_starts) + 1)]
    lines = lines[:-1] if not lines[-1] else lines
    width = min(max((len(lines[row - 1]) for row in remarks), default=0), _LAST_COLUMN)
    for row, line in enumerate(lines, 1):
        print(f"{line:<{width}}  # {printable('; '.join(remarks[row]))}" if row in remarks else line)
    target = resolver.target_for(path.parent)
    lost = sum(any(remark.startswith("lost") for remark in texts) for texts in remarks.values())
    say(f"For TensorFlow {target.version} ({target.reason}). Knowledge is lost on {counted(lost, 'line')}.")
    return 0
