"""Reads the macros that a project's build passes to the compiler."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import lru_cache
from posixpath import dirname, join

from energy_ls.core.files import Files
from energy_ls.languages.toolchain import BUILD_FILES

_COMMENT = re.compile(r"#[^\n]*")
_CONTINUATION = re.compile(r"\\\r?\n")
_CMAKE_COMMAND = re.compile(r"\b(\w++)\s*+\(([^()]*+)\)")
_FLAG = re.compile(r"(?<![\w-])-D[ \t]*(\w+)(?:=(\S*))?")
_BARE_DEFINITION = re.compile(r"(?<!\S)\"?([A-Za-z_]\w*)(?:=(\S*))?(?!\S)")
_CONFIGURATION = re.compile(r"\s*(?:XCC_FLAGS|APP_COMPILER_FLAGS)_(\S+?)[\s+:?=]")
_CMAKE_SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE")


def build_files_for(path: str, root: str) -> Iterator[list[str]]:
    """The possible build files of each directory from the file's own up to the root."""
    directory = dirname(path)
    while True:
        yield [join(directory, name) for name in BUILD_FILES]
        if not directory.startswith(root.rstrip("/") + "/") or directory == "/":
            return
        directory = dirname(directory)


def nearest_build(path: str, root: str, files: Files) -> tuple[list[tuple[str, bytes]], list[str]]:
    """The nearest directory's build files with their contents, and the files whose change could alter that."""
    consulted: list[str] = []
    for candidates in build_files_for(path, root):
        consulted += candidates
        if found := [(each, content) for each in candidates if (content := files.read(each)) is not None]:
            return found, consulted
    return [], consulted


def build_defines(path: str, root: str, files: Files) -> tuple[dict[str, str], list[str]]:
    """The defines of the nearest build, and the files whose change could alter them."""
    found, consulted = nearest_build(path, root, files)
    listed = (_defines_in(content, build_file) for build_file, content in found[::-1])
    return {name: value for defines in listed for name, value in defines.items()}, consulted


def build_commands(content: bytes, build_file: str) -> Iterator[tuple[str, str]]:
    """CMake's commands with their arguments, or a Makefile's lines. Of several configurations the first counts."""
    text = _COMMENT.sub("", _CONTINUATION.sub(" ", content.removeprefix(BOM_UTF8).decode("latin-1")))
    is_cmake, chosen = build_file.endswith((".txt", ".cmake")), None
    for command, arguments in _CMAKE_COMMAND.findall(text) if is_cmake else (("", line) for line in text.splitlines()):
        if configuration := _CONFIGURATION.match(arguments):
            chosen = chosen or configuration[1]
        if not configuration or configuration[1] == chosen:
            yield command, arguments


@lru_cache(maxsize=256)
def _defines_in(content: bytes, build_file: str) -> dict[str, str]:
    """A value that needs the build's own variables does not count."""
    defines: dict[str, str] = {}
    for command, arguments in build_commands(content, build_file):
        found = _FLAG.findall(arguments)
        if command.lower().endswith("compile_definitions"):
            bare = _BARE_DEFINITION.findall(arguments)
            found += bare[1:] if command.lower().startswith("target") else bare
        for name, written in found:
            value = written.replace('\\"', '"')
            if "$" not in value and name not in _CMAKE_SCOPES:
                defines.setdefault(name, (value.removesuffix('"') if value.count('"') % 2 else value) or "1")
    return defines
