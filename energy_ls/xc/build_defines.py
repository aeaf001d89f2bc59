"""Reads the macros that a project's build passes to the compiler."""

import re
from collections.abc import Iterator
from functools import lru_cache
from posixpath import dirname, join

from energy_ls.core.files import Files

BUILD_FILES = ("Makefile", "CMakeLists.txt", "module_build_info", "lib_build_info.cmake")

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


def build_defines(path: str, root: str, files: Files) -> tuple[dict[str, str], list[str]]:
    """The defines of the nearest build, and the files whose change could alter them."""
    consulted: list[str] = []
    for candidates in build_files_for(path, root):
        consulted += candidates
        found = [(each, content) for each in candidates if (content := files.read(each)) is not None]
        if found:
            listed = (_defines_in(content, is_cmake=each.endswith((".txt", ".cmake"))) for each, content in found[::-1])
            return {name: value for defines in listed for name, value in defines.items()}, consulted
    return {}, consulted


@lru_cache(maxsize=256)
def _defines_in(content: bytes, *, is_cmake: bool) -> dict[str, str]:
    """Of several build configurations the first counts. A value that needs the build's own variables does not."""
    text = _COMMENT.sub("", _CONTINUATION.sub(" ", content.decode("latin-1")))
    commands = _CMAKE_COMMAND.findall(text) if is_cmake else [("", line) for line in text.splitlines()]
    defines: dict[str, str] = {}
    chosen = None
    for command, arguments in commands:
        if configuration := _CONFIGURATION.match(arguments):
            chosen = chosen or configuration[1]
            if configuration[1] != chosen:
                continue
        found = _FLAG.findall(arguments)
        if command.lower().endswith("compile_definitions"):
            bare = _BARE_DEFINITION.findall(arguments)
            found += bare[1:] if command.lower().startswith("target") else bare
        for name, written in found:
            value = written.replace('\\"', '"')
            if "$" not in value and name not in _CMAKE_SCOPES:
                defines.setdefault(name, (value.removesuffix('"') if value.count('"') % 2 else value) or "1")
    return defines
