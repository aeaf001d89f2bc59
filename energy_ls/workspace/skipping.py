"""What no walk enters, whatever the settings: hidden names, build output, and what git ignores."""

import os
from functools import lru_cache
from pathlib import Path
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from energy_ls.workspace.disk import is_within

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")

_NEVER_SOURCE = frozenset({"node_modules", "__pycache__"})
_BUILD_OUTPUT = frozenset({"build", "target", "out", "bin", "gen"})


class Skipping:
    """Heeds the `.gitignore` files in `top` and below, and reads each once."""

    def __init__(self, top: str) -> None:
        self._top = top
        self._ignored: dict[str, GitIgnoreSpec | None] = {}

    def skips(self, path: str, *, is_directory: bool) -> bool:
        name, parent = basename(path), dirname(path)
        if name.startswith(".") or name in _NEVER_SOURCE or (is_directory and _is_build_output(name, parent)):
            return True
        written = path + "/" if is_directory else path
        while is_within(parent, self._top):
            ignored = self._ignore_file(parent)
            verdict = ignored.check_file(written[len(parent) :].lstrip("/")).include if ignored else None
            if verdict is not None or parent == self._top:
                return bool(verdict)
            parent = dirname(parent)
        return False

    def skipped_on_the_way_to(self, directory: str) -> str | None:
        """The directory at which a walk from the top would turn back."""
        way = (each.as_posix() for each in reversed((Path(directory), *Path(directory).parents)))
        below = (each for each in way if each != self._top and is_within(each, self._top))
        return next((each for each in below if self.skips(each, is_directory=True)), None)

    def _ignore_file(self, directory: str) -> "GitIgnoreSpec | None":
        if directory not in self._ignored:
            try:
                lines = Path(directory, ".gitignore").read_text("utf-8-sig", "replace").splitlines()
            except OSError:
                lines = []
            self._ignored[directory] = ignore_patterns(tuple(lines))
        return self._ignored[directory]


@lru_cache(maxsize=64)
def ignore_patterns(lines: tuple[str, ...]) -> "GitIgnoreSpec | None":
    if not lines:
        return None
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        """Git passes over a malformed pattern, such as one that ends in a backslash."""
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, lines))


def _is_build_output(name: str, parent: str) -> bool:
    """Only beside a build file or `src`: further down, `build` or `target` is a package's name."""
    return name in _BUILD_OUTPUT and any(os.path.exists(f"{parent}/{each}") for each in (*BUILD_FILES, "src"))
