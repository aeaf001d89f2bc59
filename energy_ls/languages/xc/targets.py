"""Reads the chip that a firmware build is for, and its clock, from the build files and their `.xn` file."""

import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from importlib.resources import files as package_files
from posixpath import basename, dirname, join, normpath

from energy_ls.core.files import Files
from energy_ls.languages.toolchain import Family, Target
from energy_ls.languages.xc.build_defines import build_commands, nearest_build

_TARGET = re.compile(r"(?:^\s*(?:TARGET\s*[:?]?=|APP_HW_TARGET\s)|(?<![\w-])-target=)\s*\"?([^\s\"]+)")
_NETWORK = re.compile(r"[^\s\"=]+\.xn\b", re.IGNORECASE)
_LEVEL = re.compile(r"(?<![\w-])-O([0-3s])\b")
_FREQUENCY = re.compile(r"\s*(\d+(?:\.\d+)?)\s*([mk]?)hz\s*", re.IGNORECASE)
_MHZ_PER_UNIT = {"m": 1, "k": 1e-3, "": 1e-6}
_MAX_DIRECTORIES = 200


def build_target(path: str, root: str, files: Files) -> tuple[Target | None, list[str]]:
    """The target of the build nearest to a file, and the `.xn` file that it was read from."""
    for build_file, content in nearest_build(path, root, files)[0]:
        name, is_optimised = _named_in(content, build_file)
        if name is None:
            continue
        network = _find_network(name, dirname(build_file), files)
        family, mhz, tiles = _read_network(files.read(network) or b"") if network else (None, None, ())
        family = family or _family_of(basename(name))
        target = Target(
            basename(name), build_file, family, mhz or (family.mhz if family else None), tiles, is_optimised
        )
        return target, [network] if network else []
    return None, []


@lru_cache(maxsize=256)
def _named_in(content: bytes, build_file: str) -> tuple[str | None, bool]:
    commands = [arguments for _, arguments in build_commands(content, build_file)]
    networks = (basename(each) for line in commands for each in _NETWORK.findall(line))
    names = (*(each for line in commands for each in _TARGET.findall(line)), *networks)
    levels = [each for line in commands for each in _LEVEL.findall(line)]
    return next((each for each in names if "$" not in each and "*" not in each), None), levels[-1:] != ["0"]


def _find_network(name: str, directory: str, files: Files) -> str | None:
    """The build looks for it in all of an application's directories."""
    wanted = name if name.lower().endswith(".xn") else f"{name}.xn"
    if files.size(path := normpath(join(directory, wanted))) is not None:
        return path
    found = (each for each in _files_under(directory, files) if basename(each).lower() == basename(wanted).lower())
    return next(found, None)


def _files_under(top: str, files: Files) -> Iterator[str]:
    directories = [top]
    for directory in directories:
        for name in files.entries(directory):
            if "." in name:
                yield join(directory, name)
            elif len(directories) < _MAX_DIRECTORIES:
                directories.append(join(directory, name))


@lru_cache(maxsize=64)
def _read_network(content: bytes) -> tuple[Family | None, float | None, tuple[str, ...]]:
    from xml.etree import ElementTree  # Most projects have no such file.

    try:
        nodes = ElementTree.fromstring(content).findall(".//{*}Node")
    except (ElementTree.ParseError, ValueError, LookupError):
        return None, None, ()
    chips = [(node, family) for node in nodes if (family := _family_of(node.get("Type", "")))]
    if not chips:
        return None, None, ()
    attributes = {key.lower(): value for key, value in chips[0][0].items()}
    written = _FREQUENCY.fullmatch(attributes.get("systemfrequency", ""))
    mhz = float(written[1]) * _MHZ_PER_UNIT[written[2].lower()] if written else None
    tiles = (part.get("Reference") for node, _ in chips for part in node if part.tag.endswith(("Tile", "Core")))
    return chips[0][1], mhz, tuple(filter(None, tiles))


def _family_of(name: str) -> Family | None:
    plain = name.upper().removesuffix(".XN")
    return next((each for each in _families() if any(fnmatchcase(plain, pattern) for pattern in each.names)), None)


@cache
def _families() -> list[Family]:
    listed = tomllib.loads((package_files("energy_ls.languages.xc") / "targets.toml").read_text("utf-8"))["families"]
    return [Family(**each | {"names": tuple(each["names"])}) for each in listed]
