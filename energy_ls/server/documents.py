"""The texts that the editor has open, and the paths that analysis knows them by."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from pygls.uris import to_fs_path

from energy_ls.workspace.disk import absolute, is_within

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
    # pygls would spoil the bytes of a name that is not UTF-8, so it is left to decode only ASCII.
    path = to_fs_path(re.sub("%(?=25|[89a-fA-F])", "%25", uri))
    return absolute(unquote(path, errors="surrogateescape")) if path else None


def as_folders_spell_it(path: str, folders: Sequence[str]) -> str:
    """An editor may reach its folder through a link and its files without, or the other way round."""
    if not any(is_within(path, folder) for folder in folders):
        real = absolute(os.path.realpath(path))
        for folder in folders:
            if is_within(real, real_folder := absolute(os.path.realpath(folder))):
                return folder + real.removeprefix(real_folder)
    return path


def file_uri(path: str) -> str:
    return Path(path).as_uri()


def unsaved_path(uri: str, language_id: str) -> str:
    """A text with no file is a project of its own, in a directory that does not exist."""
    return absolute(f"{_UNSAVED}/{quote(uri, safe='')[-200:]}/Untitled.{quote(language_id, safe='')}")
