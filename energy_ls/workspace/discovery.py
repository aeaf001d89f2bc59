"""Lists a project's source files, leaving out what is ignored, excluded or built."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from energy_ls.core.findings import Problem
from energy_ls.workspace.disk import is_within
from energy_ls.workspace.languages import language_of, without_native_code
from energy_ls.workspace.project import BUILD_FILES, Project

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_SOURCE = frozenset({"node_modules", "__pycache__"})
_BUILD_OUTPUT = frozenset({"build", "target", "out", "bin", "gen"})


class Discovery:
    def __init__(self, project: Project, exclude: Sequence[str]) -> None:
        self._project = project
        self._exclude_base = dirname(project.settings_file) if project.settings_file else project.root
        self._excluded = _patterns(exclude)
        self._ignored: dict[str, GitIgnoreSpec | None] = {}
        self.problems: list[Problem] = []

    def sources_under(self, directory: str) -> list[str]:
        return without_native_code(list(self._walk(directory)))

    def _walk(self, directory: str) -> Iterator[str]:
        """Links to directories are not followed, so a loop of links is harmless."""
        try:
            with os.scandir(directory) as listing:
                entries = sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing)
        except OSError as error:
            self.problems.append(Problem(directory, f"cannot be read: {error.strerror}"))
            return
        for name, is_directory in entries:
            path = f"{directory.rstrip('/')}/{name}"
            if is_directory:
                if not self._project.is_flat and not self._is_skipped(path, is_directory=True):
                    yield from self._walk(path)
            elif language_of(name) and not self._is_skipped(path, is_directory=False):
                yield path

    def reaches(self, path: str) -> bool:
        """Whether a walk from the root would come to this file or directory."""
        root = self._project.root
        if not is_within(path, root) or (self._project.is_flat and root not in (path, dirname(path))):
            return False
        is_directory = os.path.isdir(path)
        while path != root:
            if self._is_skipped(path, is_directory=is_directory):
                return False
            path, is_directory = dirname(path), True
        return True

    def _is_skipped(self, path: str, *, is_directory: bool) -> bool:
        name, parent = basename(path), dirname(path)
        if name.startswith(".") or name in _NEVER_SOURCE or (is_directory and self._is_build_output(name, parent)):
            return True
        written = path + "/" if is_directory else path
        if self._excluded and self._excluded.match_file(written.removeprefix(self._exclude_base + "/")):
            return True
        while is_within(parent, self._project.root):
            ignored = self._ignore_file(parent)
            verdict = ignored.check_file(written[len(parent) + 1 :]).include if ignored else None
            if verdict is not None or parent == self._project.root:
                return bool(verdict)
            parent = dirname(parent)
        return False

    def _is_build_output(self, name: str, parent: str) -> bool:
        """Only beside a build file or `src`: further down, `build` or `target` is a package's name."""
        return name in _BUILD_OUTPUT and any(os.path.exists(f"{parent}/{each}") for each in (*BUILD_FILES, "src"))

    def _ignore_file(self, directory: str) -> "GitIgnoreSpec | None":
        if directory not in self._ignored:
            try:
                lines = Path(directory, ".gitignore").read_text("utf-8-sig", "replace").splitlines()
            except OSError:
                lines = []
            self._ignored[directory] = _patterns(lines)
        return self._ignored[directory]


def _patterns(lines: Sequence[str]) -> "GitIgnoreSpec | None":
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
