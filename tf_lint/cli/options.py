"""From the parsed options to the project's settings."""
from __future__ import annotations

import argparse
import dataclasses
import os
from pathlib import Path
from typing import Any

from tf_lint.project.config import Config, read_config
from tf_lint.project.resolver import Resolver
from tf_lint.settings import SettingsError


def absolute(path: str) -> Path:
    """Links are not followed, so that findings name a file as the user does."""
    return Path(os.path.abspath(path))


def resolver_for(options: argparse.Namespace) -> Resolver:
    given = {field.name: getattr(options, field.name, None) for field in dataclasses.fields(Config)}
    settings: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value
                                for name, value in given.items() if value is not None}
    config = None
    if options.config is not None:
        config = read_config(absolute(options.config))
        if config is None:
            raise SettingsError(f"{options.config} has no section `[tool.tf-lint]` or `[tf-lint]`")
    return Resolver(dataclasses.replace(Config(Path.cwd()), **settings), options.isolated, config)
