"""Reads `energy-ls.toml` and lays an editor's settings or the flags over it."""

import tomllib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.settings import Settings
from energy_ls.workspace.disk import absolute
from energy_ls.workspace.project import Project

Section = TypeVar("Section")


def load_settings(project: Project, overrides: Mapping[str, Any] | None = None) -> Settings:
    """`overrides` has the shape of the file. A relative path in it counts from the project's root."""
    settings = Settings()
    if file := project.settings_file:
        try:
            content = tomllib.loads(Path(file).read_text("utf-8-sig", "replace"))
        except (OSError, tomllib.TOMLDecodeError) as error:
            raise EnergyLsError(f"{file}: {error}") from error
        settings = _with_absolute_paths(_updated(settings, content, f"{file}: "), Path(file).parent)
    return _with_absolute_paths(_updated(settings, overrides or {}, ""), Path(project.root))


def _updated(section: Section, content: Mapping[str, Any], prefix: str) -> Section:
    assert is_dataclass(section)
    known = {each.name.replace("_", "-"): each.name for each in fields(section)}
    changes: dict[str, Any] = {}
    for key, value in content.items():
        if key not in known:
            raise EnergyLsError(f"{prefix}{key}: unknown key; did you mean {get_close_matches(key, known, 1, 0)[0]!r}?")
        current = getattr(section, known[key])
        if is_dataclass(current):
            changes[known[key]] = _updated(current, value, f"{prefix}{key}.")
        else:
            changes[known[key]] = tuple(value) if isinstance(value, list) else value
    return replace(section, **changes)  # type: ignore[type-var]


def _with_absolute_paths(settings: Settings, base: Path) -> Settings:
    def model(name: str) -> str:
        return absolute(base / name) if (base / name).is_file() else name

    java, xc = settings.java, settings.xc
    return replace(
        settings,
        java=replace(java, model=model(java.model), assets=tuple(absolute(base / each) for each in java.assets)),
        xc=replace(xc, model=model(xc.model), include=tuple(absolute(base / each) for each in xc.include)),
    )
