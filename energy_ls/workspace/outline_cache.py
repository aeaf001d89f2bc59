"""Keeps the outlines of a project's Java files on disk between runs.

An outline depends on a file's path and content and on the code that made it, and on no setting or model. Whatever
is wrong with a cache file, the answer is an empty cache.
"""

import hashlib
import os
import pickle
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from energy_ls.core.errors import EnergyLsError
from energy_ls.workspace.disk import write_atomically

Entries = Mapping[str, tuple[bytes, bytes]]
"""For each path, the digest of its content and its pickled outline."""

_DIGEST_BYTES = 20
_KEPT_SECONDS = 30 * 24 * 3600


def digest_of(content: bytes | memoryview) -> bytes:
    return hashlib.sha1(content, usedforsecurity=False).digest()


def read_entries(root: str) -> Entries:
    file = _file_for(root)
    try:
        stored = memoryview(file.read_bytes())
    except OSError:
        return {}
    payload = stored[_DIGEST_BYTES:]
    if stored[:_DIGEST_BYTES] != _seal(payload):
        return {}
    with suppress(OSError):
        os.utime(file)
    entries: Entries = pickle.loads(payload)
    return entries


def write_entries(root: str, entries: Entries) -> None:
    """A cache that cannot be written is done without. Those of projects not seen for a month are removed."""
    file, payload = _file_for(root), pickle.dumps(entries)
    with suppress(OSError, EnergyLsError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(file, _seal(payload) + payload)
        for other in file.parent.glob("*.outlines"):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()


def _file_for(root: str) -> Path:
    directory = os.environ.get("ENERGY_LS_CACHE") or user_cache_path("energy-ls", appauthor=False) / "projects"
    return Path(directory) / f"{digest_of(os.fsencode(root)).hex()}.outlines"


def _seal(payload: bytes | memoryview) -> bytes:
    return digest_of(_version() + digest_of(payload))


@cache
def _version() -> bytes:
    """The code itself, so that no release or local change can forget to invalidate."""
    package = Path(__file__).parent.parent
    modules = sorted(path for name in ("core", "ir", "java") for path in (package / name).glob("*.py"))
    origins = (spec.origin for name in ("tree_sitter", "tree_sitter_java") if (spec := find_spec(name)))
    parsers = [os.stat(origin).st_mtime_ns for origin in origins if origin]
    return digest_of(b"".join([repr((sys.version, parsers)).encode(), *(path.read_bytes() for path in modules)]))
