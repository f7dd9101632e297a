"""Write docs/rules from the rules' docstrings."""
from __future__ import annotations

from pathlib import Path

from tf_lint.rules.catalog import all_rules

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "rules"

INDEX = """\
# Rules

An error says that the line raises on the target release. A warning says that it is deprecated, or very probably not
what was meant. `tf-lint rule CODE` prints the same pages, which `tools/generate_rule_docs.py` writes from the rules'
docstrings. The examples assume `import numpy as np` and `import tensorflow as tf`.

| Code | Name | Severity | Fix | Finds |
|---|---|---|---|---|
"""


def pages() -> dict[Path, str]:
    rows = (f"| [{rule.code}]({rule.code}.md) | {rule.name} | {rule.severity} | {'yes' if rule.fix else ''} "
            f"| {rule.summary} |\n" for rule in all_rules())
    return {
        FOLDER / "README.md": INDEX + "".join(rows),
        **{FOLDER / f"{rule.code}.md": rule.page for rule in all_rules()},
    }


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for path in FOLDER.glob("*.md"):
        path.unlink()
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
