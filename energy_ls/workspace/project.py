"""Finds the project around a path, so that a single file is analysed with the code that calls it."""

import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.platforms import Platform
from energy_ls.languages.registry import platform_of
from energy_ls.languages.toolchain import BUILD_FILES as FIRMWARE_BUILD_FILES
from energy_ls.languages.toolchain import MODULE_BUILD_FILES
from energy_ls.workspace.disk import read_limited
from energy_ls.workspace.skipping import BUILD_FILES, Skipping

SETTINGS_FILE = "energy-ls.toml"

_CHECKOUT_MARKS = (".git", ".hg")
_MODULE_MARKS = ("module_*/module_build_info", "lib_*/*_build_info*", "lib_*/lib_*/*_build_info*")
_PACKAGE = re.compile(rb"^\W*package\s+([\w.]+)\s*;", re.MULTILINE)


class Project(NamedTuple):
    """Everything under `root` is read. With `is_flat`, only the files directly in it."""

    root: str
    settings_file: str | None = None
    is_flat: bool = False


def project_around(path: str, folder: str | None = None) -> Project:
    """The outermost build within the checkout; failing that the checkout, the opened `folder` or the source root.

    A project in a directory that the one around it skips, such as an ignored one, stands alone.
    """
    start = Path(path) if os.path.isdir(path) else Path(path).parent
    checkout = Path(found) if (found := checkout_around(start.as_posix())) else None
    settings = next((each for each in (start, *start.parents) if _has_any(each, (SETTINGS_FILE,))), None)
    builds = [each for each in _up_to_checkout(start) if _has_any(each, BUILD_FILES)]
    build = _outermost(*builds)
    opened = Path(folder) if folder else start if os.path.isdir(path) else None
    sources = _firmware_root(path, start) or _source_root(path)
    root = build or checkout or _outermost(settings, opened, sources) or start
    while skipped := Skipping(root.as_posix()).skipped_on_the_way_to(start.as_posix()):
        inner = _outermost(*(each for each in builds if each.is_relative_to(skipped))) or sources or opened
        if inner is None or not inner.is_relative_to(skipped):
            break
        root = inner
    settings_file = (settings / SETTINGS_FILE).as_posix() if settings else None
    # A loose file in a home or temporary directory must not start a search of everything below.
    is_flat = not (build or checkout or settings or opened or sources)
    return Project(root.as_posix(), settings_file, is_flat)


def checkout_around(directory: str) -> str | None:
    """A home directory under version control is no project."""
    top = _up_to_checkout(Path(directory))[-1]
    return top.as_posix() if _has_any(top, _CHECKOUT_MARKS) and top != Path.home() else None


def _up_to_checkout(start: Path) -> list[Path]:
    upward = []
    for directory in (start, *start.parents):
        upward.append(directory)
        if _has_any(directory, _CHECKOUT_MARKS):
            break
    return upward


def _outermost(*directories: Path | None) -> Path | None:
    return min(filter(None, directories), key=lambda each: len(each.parts), default=None)


def _firmware_root(path: str, start: Path) -> Path | None:
    """The directory with the build file or, where XMOS modules lie beside it, the workspace that holds them all."""
    if platform_of(path) is not Platform.XCORE:
        return None
    near = (each for each in (start, *start.parents[:3]) if not _is_shared(each))
    application = next((each for each in near if _has_any(each, FIRMWARE_BUILD_FILES)), None)
    # Only XMOS modules have these files, so one can be trusted from further off.
    above = (each for each in start.parents if not _is_shared(each))
    application = application or next((each for each in above if _has_any(each, MODULE_BUILD_FILES)), None)
    if application is None or _is_shared(application.parent):
        return application
    modules = (each for pattern in _MODULE_MARKS for each in application.parent.glob(pattern))
    return application.parent if any(modules) else application


def _is_shared(directory: Path) -> bool:
    return directory in (Path.home(), Path(tempfile.gettempdir()), directory.parent)


def _source_root(path: str) -> Path | None:
    """The module that holds the nearest `src`, or else the directory that the file's package starts from.

    For a directory, a Java file in it tells the package.
    """
    is_directory = os.path.isdir(path)
    file = min(Path(path).glob("*.java"), default=Path(path)) if is_directory else Path(path)
    try:
        declared = _PACKAGE.search(read_limited(file.as_posix()))
    except EnergyLsError:
        declared = None
    package = tuple(declared[1].decode().split(".")) if declared else ()
    root = file.parents[len(package)] if package and file.parent.parts[-len(package) :] == package else None
    inside = root or (Path(path) if is_directory else file.parent)
    return next((each.parent for each in (inside, *inside.parents[:2]) if each.name == "src"), root)


def _has_any(directory: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.exists(directory / name) for name in names)
