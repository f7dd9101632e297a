"""Short definitions that a fix copies into a file, where no library has what was removed.

They are the templates in `data/helpers.txt`, with two blank lines between them.
"""
from __future__ import annotations

import functools
import re
from importlib import resources

from tf_lint.api.signature import Signature, parse_signature


@functools.cache
def helpers() -> dict[str, str]:
    text = resources.files("tf_lint.api").joinpath("data/helpers.txt").read_text(encoding="utf-8")
    return {re.split(r"[ (:]", source)[1]: source for source in text.strip().split("\n\n\n")}


def signature_of(helper: str) -> Signature:
    parameters = "".join(re.findall(r"def \w+\((?:self, )?([^)]*)\)", helpers()[helper])[:1])
    return parse_signature("(" + re.sub(r"\s|(?<==)[^,]+", "", parameters) + ")")
