"""Text for a terminal: escaping, short paths and progress."""
from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# Control codes, line separators, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line in which nothing from the user's files can steer the terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def short_path(filename: str) -> str:
    return filename.removeprefix(os.path.join(os.getcwd(), ""))


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def with_progress(results: Iterable[T], total: int) -> Iterator[T]:
    if not sys.stderr.isatty():
        yield from results
        return
    shown = 0.0
    try:
        for done, result in enumerate(results, 1):
            if time.monotonic() - shown > 0.1:
                shown = time.monotonic()
                print(f"\rDone with {done:,} of {counted(total, 'file')}", end="", file=sys.stderr, flush=True)
            yield result
    finally:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
