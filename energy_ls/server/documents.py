"""The texts that the editor has open, and the paths that analysis knows them by."""

from dataclasses import dataclass
from urllib.parse import quote

from pygls.uris import to_fs_path

from energy_ls.workspace.disk import absolute

_UNSAVED = "/energy-ls-unsaved"


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """One version of an open text. Compare by identity: version numbers start again when a file is reopened."""

    uri: str
    path: str
    version: int
    text: bytes


def file_path(uri: str) -> str | None:
    """None for a text that is not a file."""
    path = to_fs_path(uri)
    return absolute(path) if path else None


def unsaved_path(uri: str, language_id: str) -> str:
    """A text with no file is a project of its own, in a directory that does not exist."""
    return absolute(f"{_UNSAVED}/{quote(uri, safe='')[-200:]}/Untitled.{quote(language_id, safe='')}")
