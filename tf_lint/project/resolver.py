"""The settings for each file: the command line's options over the nearest settings file."""
from __future__ import annotations

import fnmatch
import functools
import os
from collections.abc import Iterable
from pathlib import Path

from tf_lint.project.baseline import Baseline
from tf_lint.project.config import Config, config_in
from tf_lint.project.requirements import Declared, declared_in
from tf_lint.project.target import FROM_THE_OPTION, NEWEST_KNOWN, Target, infer_target
from tf_lint.rules.catalog import all_rules
from tf_lint.settings import Settings, specificity


class Resolver:
    def __init__(self, options: Config, isolated: bool = False, config: Config | None = None) -> None:
        """`config` applies to every file, instead of the nearest one."""
        self.options = options
        self.isolated = isolated
        self._fixed = config or (Config(options.root) if isolated else None)
        self.config_for = functools.cache(self._config_for)
        self.target_for = functools.cache(self._target_for)
        self._declared_for = functools.cache(self._find_declared)
        self._inferred: dict[object, Target] = {}
        self._settings: dict[object, Settings] = {}
        self._baselines: dict[Path, Baseline] = {}

    def _config_for(self, folder: Path) -> Config:
        return self._fixed or config_in(folder) or (
            Config(self.options.root) if folder == folder.parent else self.config_for(folder.parent))

    def _target_for(self, folder: Path) -> Target:
        config = self.config_for(folder)
        if self.options.target_version:
            return Target(self.options.target_version, FROM_THE_OPTION)
        if config.target_version:
            return Target(config.target_version, f"from {config.origin}")
        if self.isolated:
            return NEWEST_KNOWN
        declared, top = self._declared_for(folder)
        if top not in self._inferred:
            self._inferred[top] = infer_target(declared, [*filter(None, [top]), self.options.root])
        return self._inferred[top]

    def _find_declared(self, folder: Path) -> tuple[Declared | None, Path | None]:
        """The nearest requirement within the repository, and the folder where the search ended."""
        declared = declared_in(folder)
        if declared or os.path.exists(folder / ".git"):
            return declared, folder
        return (None, None) if folder == folder.parent else self._declared_for(folder.parent)

    def settings_for(self, path: Path) -> Settings:
        config = self.config_for(path.parent)
        ignored = tuple(selector for pattern, selectors in config.per_file_ignores.items()
                        if _matches(path, config.root, [pattern]) for selector in selectors)
        version = self.target_for(path.parent).version
        key = id(config), ignored, version
        if key not in self._settings:
            enabled = _enabled_codes([config, self.options, Config(config.root, ignore=ignored)])
            unsafe = config.unsafe_fixes if self.options.unsafe_fixes is None else self.options.unsafe_fixes
            self._settings[key] = Settings(
                version, tuple(sorted(enabled)), tuple(rule.code for rule in all_rules() if rule.code not in enabled),
                bool(unsafe), config.keras_version)
        return self._settings[key]

    def baseline_for(self, path: Path, may_be_new: bool = False) -> Baseline | None:
        config = self.options if self.options.baseline else self.config_for(path.parent)
        if not config.baseline:
            return None
        file = Path(os.path.abspath(config.root / config.baseline))
        if file not in self._baselines:
            is_new = may_be_new and not (os.path.exists(file) and os.path.getsize(file))
            self._baselines[file] = Baseline(file) if is_new else Baseline.read(file)
        return self._baselines[file]

    def excludes(self, path: Path) -> bool:
        config, options = self.config_for(path.parent), self.options
        patterns = (config.exclude or ()) if options.exclude is None else ()
        return _matches(path, config.root, patterns + config.extend_exclude) or _matches(
            path, options.root, (options.exclude or ()) + options.extend_exclude)

    def respects_gitignore(self, folder: Path) -> bool:
        chosen = self.options.respect_gitignore
        return self.config_for(folder).respect_gitignore is not False if chosen is None else chosen


def _enabled_codes(layers: Iterable[Config]) -> frozenset[str]:
    """A later layer overrides an earlier one, and its `select` starts afresh."""
    enabled = {rule.code for rule in all_rules()}
    for layer in layers:
        settings = Settings(select=(layer.select or ()) + layer.extend_select, ignore=layer.ignore)
        for rule in all_rules():
            if layer.select is not None or specificity(settings.select + settings.ignore, rule.code, rule.name) >= 0:
                (enabled.add if settings.enables(rule.code, rule.name) else enabled.discard)(rule.code)
    return frozenset(enabled)


def _matches(path: Path, root: Path, patterns: Iterable[str]) -> bool:
    """A pattern without a slash matches a name at any depth, and any other a path from the root."""
    for pattern in patterns:
        places = [place for place in (path, *path.parents) if place == path or not root.is_relative_to(place)]
        pattern = pattern.replace("\\", "/").rstrip("/")
        if "/" not in pattern:
            if any(fnmatch.fnmatch(place.name, pattern) for place in places):
                return True
            continue
        for variant in {pattern, pattern.replace("**/", "")}:
            for place in places:
                shown = place if os.path.isabs(variant) else Path(os.path.relpath(place, root))
                if fnmatch.fnmatch(shown.as_posix(), Path(variant).as_posix()):
                    return True
    return False
