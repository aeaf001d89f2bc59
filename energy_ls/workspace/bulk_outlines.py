"""Outlines many Java files at once: from the cache where it can, and otherwise on every core."""

import os
import pickle
from collections.abc import Iterator, Sequence
from contextlib import suppress

from energy_ls.core.errors import EnergyLsError
from energy_ls.ir.outline import FileOutline
from energy_ls.workspace.disk import read_limited

MIN_FILES = 100
"""Below this, neither processes nor a cache pay for themselves."""

_MAX_WORKERS = 8
_FILES_PER_TASK = 16
_REWRITE_SHARE = 0.02


def bulk_outlines(root: str, paths: Sequence[str], *, use_cache: bool) -> Iterator[FileOutline]:
    """A file with any trouble is left out, for the snapshot to load by itself and put the trouble into words."""
    from energy_ls.workspace.outline_cache import digest_of, read_entries, write_entries

    cached = read_entries(root) if use_cache else {}
    sources = dict(_readable(paths))
    digests = {path: digest_of(source) for path, source in sources.items()}
    entries = {path: cached[path] for path in sources if path in cached and cached[path][0] == digests[path]}
    stale = [(path, source) for path, source in sources.items() if path not in entries]
    yield from (_unpickled(pickled, sources[path]) for path, (_, pickled) in entries.items())
    for (path, source), pickled in zip(stale, _outline_all(stale), strict=False):
        if pickled:
            entries[path] = (digests[path], pickled)
            yield _unpickled(pickled, source)
    # Outlining a few files again takes less than writing all of them out.
    if use_cache and len(stale) > _REWRITE_SHARE * len(sources):
        write_entries(root, entries)


def _readable(paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        with suppress(EnergyLsError):
            if b"\0" not in (source := read_limited(path)):
                yield path, source


def _outline_all(files: list[tuple[str, bytes]]) -> Iterator[bytes | None]:
    workers = min(os.cpu_count() or 1, _MAX_WORKERS)
    if len(files) < MIN_FILES or workers == 1:
        yield from map(_pickled_outline, files)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    import energy_ls.java.front_end  # noqa: F401 - once here, and not in every forked worker

    # Where processes cannot be started, the files that are left over are loaded one by one.
    with suppress(OSError, NotImplementedError, BrokenExecutor), ProcessPoolExecutor(workers) as pool:
        yield from pool.map(_pickled_outline, files, chunksize=_FILES_PER_TASK)


def _pickled_outline(file: tuple[str, bytes]) -> bytes | None:
    from energy_ls.java.front_end import JavaFrontEnd

    with suppress(Exception):
        return pickle.dumps(JavaFrontEnd().outline(*file, is_open=False)._replace(source=b""))
    return None


def _unpickled(pickled: bytes, source: bytes) -> FileOutline:
    outline: FileOutline = pickle.loads(pickled)
    return outline._replace(source=source)
