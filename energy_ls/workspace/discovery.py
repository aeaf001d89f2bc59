"""Lists a project's source files, leaving out what is ignored, excluded or built."""

import os
import re
from collections.abc import Iterator, Sequence
from posixpath import dirname

from energy_ls.core.findings import Problem
from energy_ls.workspace.disk import absolute, is_within
from energy_ls.workspace.languages import language_of, without_native_code
from energy_ls.workspace.project import Project, checkout_around
from energy_ls.workspace.skipping import Skipping, ignore_patterns


class Discovery:
    def __init__(self, project: Project, exclude: Sequence[str]) -> None:
        self._project = project
        self._exclude_base = dirname(project.settings_file) if project.settings_file else project.root
        self._excluded = ignore_patterns(tuple(map(_as_pattern, exclude)))
        self._skipping = _skipping_for(project.root)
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
        written = path + "/" if is_directory else path
        if self._excluded and self._excluded.match_file(written.removeprefix(self._exclude_base + "/")):
            return True
        return self._skipping.skips(path, is_directory=is_directory) or self._is_second_name(path)

    def _is_second_name(self, path: str) -> bool:
        """A link to a source that the walk finds anyway would have it reported, and fixed, twice."""
        if not os.path.islink(path) or not os.path.isfile(path):
            return False
        inside = os.path.relpath(os.path.realpath(path), os.path.realpath(self._project.root))
        target = absolute(os.path.join(self._project.root, inside))
        return language_of(target) is not None and self.reaches(target)


def _skipping_for(root: str) -> Skipping:
    """What the checkout ignores counts in a project within it, unless that is the whole project."""
    whole = Skipping(checkout_around(root) or root)
    return Skipping(root) if whole.skipped_on_the_way_to(root) else whole


def _as_pattern(written: str) -> str:
    """People write paths here. To git, one with `./` or with Windows' separator would match nothing."""
    return re.sub(r"^(!?)\./", r"\1/", re.sub(r"\\(?=[\w.]|\*\*|$)", "/", written))
