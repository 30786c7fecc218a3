"""Collect the claim files that a project names, as one test for each claim.

Pytest loads this in every project that has symlearn installed. So until a project opts in, it imports
nothing of symlearn's, and uses nothing that an old pytest lacks.
"""

from __future__ import annotations

from dataclasses import dataclass
from glob import glob
from pathlib import Path

import pytest

_OLDEST_PYTEST = 7
_SUFFIXES = (".toml", ".tex")
_LONGEST = 1e6  # seconds


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("symlearn_claims", "glob patterns of claim files to collect", "args")
    parser.addini("symlearn_timeout", "seconds for each claim (default: 10)", default="10")
    parser.addini(
        "symlearn_open_timeout", "seconds for a claim with no `expect`, which is skipped if unknown"
    )
    parser.addini("symlearn_log_base", "the base of a bare log in a paper")
    parser.addini("symlearn_strict", "accept no verdict that rests on Z3's word", "bool", default=False)


def pytest_configure(config: pytest.Config) -> None:
    if not (patterns := config.getini("symlearn_claims")):
        return
    if int(pytest.__version__.partition(".")[0]) < _OLDEST_PYTEST:
        raise pytest.UsageError(f"symlearn_claims needs pytest {_OLDEST_PYTEST} or later")
    root = config.inipath.parent if config.inipath else config.rootpath
    files = frozenset(file for pattern in patterns for file in _matching(pattern, root))
    brief = _seconds(config, "symlearn_open_timeout") if config.getini("symlearn_open_timeout") else None
    config.pluginmanager.register(
        _Claims(files, _seconds(config, "symlearn_timeout"), brief), "symlearn-claims"
    )


def _matching(pattern: str, root: Path) -> list[Path]:
    found = (root / name for name in glob(pattern, root_dir=root, recursive=True))
    matched = [
        path.resolve() for path in found if path.suffix.lower() in _SUFFIXES and path.name != "pyproject.toml"
    ]
    if not matched:  # or else a misspelt pattern would pass for claims that hold
        raise pytest.UsageError(f"symlearn_claims: {pattern!r} matches no .toml file or .tex file in {root}")
    return matched


def _seconds(config: pytest.Config, key: str) -> float:
    try:
        if 0 < (found := float(config.getini(key))) <= _LONGEST:
            return found
    except (TypeError, ValueError):
        pass
    raise pytest.UsageError(f'{key}: give seconds above 0 and at most {_LONGEST:.0f}, as in "10"')


@dataclass(frozen=True)
class _Claims:
    files: frozenset[Path]
    timeout: float
    open_timeout: float | None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if file_path.suffix.lower() not in _SUFFIXES or file_path.resolve() not in self.files:
            return None
        from symlearn.testing.collection import ClaimCollector, Settings

        strict, log_base = map(parent.config.getini, ("symlearn_strict", "symlearn_log_base"))
        settings = Settings(self.timeout, self.open_timeout, strict, log_base or None)
        return ClaimCollector.from_parent(parent, path=file_path, settings=settings)
