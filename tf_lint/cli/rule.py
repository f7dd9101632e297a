"""`tf-lint rule`."""
from __future__ import annotations

import argparse

from tf_lint.rules.catalog import all_rules, rule_named


def run(options: argparse.Namespace) -> int:
    if options.rule is not None:
        print(rule_named(options.rule).page, end="")
        return 0
    width = max(len(rule.name) for rule in all_rules())
    for rule in all_rules():
        print(f"{rule.code}  {rule.name:<{width}}  {rule.summary}")
    return 0
