"""Notes what a front end reads beside a file's own text, so that a cache can tell when an outline is out of date."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from energy_ls.core.files import Files
from energy_ls.workspace.disk import digest_of


class Directories(NamedTuple):
    """What was seen of the directories. Front ends remember it from file to file, so it counts for all of them."""

    listings: dict[str, Sequence[str]]
    are_files: dict[str, bool]

    def include(self, other: "Directories") -> None:
        self.listings.update(other.listings)
        self.are_files.update(other.are_files)


Contents = Mapping[str, bytes | None]
"""The digest of each file that was read, or None if it was sought in vain."""


class NotingFiles:
    """Answers as `files` does."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._contents: set[str] = set()
        self._seen, self._new = Directories({}, {}), Directories({}, {})
        self._digest = cache(lambda path: None if (content := files.read(path)) is None else digest_of(content))

    def read(self, path: str) -> bytes | None:
        self._contents.add(path)
        return self._files.read(path)

    def size(self, path: str) -> int | None:
        size = self._files.size(path)
        if path not in self._seen.are_files:
            self._new.are_files[path] = size is not None
        return size

    def entries(self, directory: str) -> Sequence[str]:
        names = self._files.entries(directory)
        if directory not in self._seen.listings:
            self._new.listings[directory] = _visible(names)
        return names

    def take_notes(self) -> tuple[Contents, Directories]:
        """The files that were read since the last call, and what was first seen of the directories."""
        notes = {path: self._digest(path) for path in self._contents}, self._new
        self._seen.include(self._new)
        self._contents, self._new = set(), Directories({}, {})
        return notes

    def has_contents(self, contents: Contents) -> bool:
        return all(self._digest(path) == digest for path, digest in contents.items())

    def has_directories(self, directories: Directories) -> bool:
        is_listed = all(_visible(self._files.entries(path)) == names for path, names in directories.listings.items())
        return is_listed and all(
            (self._files.size(path) is not None) == was for path, was in directories.are_files.items()
        )


def _visible(names: Sequence[str]) -> list[str]:
    """Editors keep their swap files beside the source, and no search looks at those."""
    return [each for each in names if not each.startswith(".")]
