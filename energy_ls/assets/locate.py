"""Finds the real file behind a path that a game loads."""

from collections.abc import Iterator, Sequence
from posixpath import dirname, normpath

from energy_ls.core.files import Files

_ASSET_FOLDERS = ("assets", "src/main/assets", "src/main/resources", "resources")


def asset_directories(files: Files, root: str, source_directory: str, configured: Sequence[str]) -> list[str]:
    """Where a game's paths may start, nearest to its source first, since one repository can hold several games."""
    found = [*configured]
    for directory in _upward(source_directory, root):
        names = files.entries(directory)
        modules = [directory, *(f"{directory}/{name}" for name in names if "." not in name)]
        candidates = (f"{module}/{folder}" for module in modules for folder in _ASSET_FOLDERS)
        found += [candidate for candidate in candidates if files.entries(candidate)]
    # A desktop launcher often runs from the module or the project, with paths such as "core/assets/sky.png".
    return list(dict.fromkeys([*found, *_upward(source_directory, root)]))


def locate_asset(files: Files, directories: Sequence[str], written: str) -> str | None:
    """Letter case counts only as a tie-break, because games written on Windows get away with any."""
    relative = normpath(written.replace("\\", "/")).lstrip("/")
    if not relative.isprintable():
        return None
    exact = (normpath(f"{directory}/{relative}") for directory in directories)
    loose = (_ignoring_case(files, directory, relative) for directory in directories)
    return next((path for paths in (exact, loose) for path in paths if path and files.size(path) is not None), None)


def _upward(directory: str, root: str) -> Iterator[str]:
    yield directory
    while directory.startswith(root.rstrip("/") + "/") and directory != dirname(directory):
        directory = dirname(directory)
        yield directory


def _ignoring_case(files: Files, directory: str, relative: str) -> str | None:
    for part in relative.lower().split("/"):
        name = next((name for name in files.entries(directory) if name.lower() == part), None)
        if name is None:
            return None
        directory = f"{directory}/{name}"
    return directory
