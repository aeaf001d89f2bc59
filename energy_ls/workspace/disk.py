"""Paths, and reading and writing files."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.limits import MAX_SOURCE_BYTES


class WriteError(EnergyLsError):
    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path, self.cause = path, cause


def absolute(path: str | os.PathLike[str]) -> str:
    """The one spelling of a path that the rest of the product uses. Links stay as the user named them."""
    return Path(os.path.abspath(path)).as_posix()


def relative(path: str) -> str:
    """A path as reports show it: from the working directory, with `/`."""
    return relative_to(path, os.curdir)


def relative_to(path: str, base: str) -> str:
    try:
        return os.path.relpath(path, base).replace(os.sep, "/")
    except ValueError:
        return path  # On another drive there is no relative path.


def is_within(path: str, directory: str) -> bool:
    return path == directory or path.startswith(directory.rstrip("/") + "/")


def read_limited(path: str) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise EnergyLsError("not a regular file")
        refuse_if_too_large(status.st_size)
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise EnergyLsError(f"cannot be read: {error.strerror}") from error


def refuse_if_too_large(size: int) -> None:
    if size > MAX_SOURCE_BYTES:
        raise EnergyLsError(f"larger than the limit of {MAX_SOURCE_BYTES // 2**20} MiB")


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Leave either the old content or the new. A link stays a link, and the file keeps its permissions."""
    write_together({os.fspath(path): content})


def write_together(contents: Mapping[str, bytes]) -> None:
    """No file is replaced until all are on the disk, so a full disk changes none of them."""
    with ExitStack() as scratch:
        staged = {}
        for path, content in contents.items():
            with _naming(path):
                staged[path] = _stage(Path(os.path.realpath(path)), content, scratch)
        for path, file in staged.items():
            with _naming(path):
                file.replace(os.path.realpath(path))


def _stage(target: Path, content: bytes, scratch: ExitStack) -> Path:
    with suppress(FileNotFoundError):
        mode = target.stat().st_mode
        if not stat.S_ISREG(mode):
            raise OSError(None, "not a regular file")
        if not mode & stat.S_IWUSR:
            raise OSError(None, "the file is read-only")
    directory = scratch.enter_context(tempfile.TemporaryDirectory(dir=target.parent, prefix=".energy-ls-"))
    staged = Path(directory, target.name)
    with staged.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    with suppress(FileNotFoundError):
        shutil.copymode(target, staged)
    return staged


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(path, f"cannot be written: {error.strerror}") from error
