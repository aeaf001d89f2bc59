"""Paths, and reading and writing files."""

import hashlib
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


def refuse_if_outside(path: str, root: str) -> None:
    """For a file whose place the project chooses, and not the user."""
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
        raise EnergyLsError("a link makes it a file outside the project")


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Leave either the old content or the new. The file keeps its owner, its permissions and every link to it."""
    write_together({os.fspath(path): content})


def write_together(contents: Mapping[str, bytes]) -> None:
    """No file changes until all are on the disk, and if one then fails the others get their old content back."""
    targets = {path: Path(os.path.realpath(path)) for path in contents}
    with ExitStack() as scratch, ExitStack() as undo:
        staged = {}
        for path, target in targets.items():
            with _naming(path):
                staged[path] = _stage(target, contents[path], scratch)
        for position, (path, target) in enumerate(targets.items(), 1):
            with _naming(path):
                is_replaceable = _take_on_attributes(staged[path], target)
                if position < len(targets) or not is_replaceable:
                    undo.callback(_restore, target, target.read_bytes() if target.exists() else None)
                if is_replaceable:
                    staged[path].replace(target)
                else:
                    # If this process is killed meanwhile, the staged copy stays beside the file.
                    _overwrite(target, contents[path])
        undo.pop_all()


def _stage(target: Path, content: bytes, scratch: ExitStack) -> Path:
    with suppress(FileNotFoundError):
        mode = target.stat().st_mode
        if not stat.S_ISREG(mode):
            raise OSError(None, "not a regular file")
        if not mode & stat.S_IWUSR or not os.access(target, os.W_OK):
            raise OSError(None, "the file is read-only")
    directory = scratch.enter_context(tempfile.TemporaryDirectory(dir=target.parent, prefix=".energy-ls-"))
    staged = Path(directory, target.name)
    staged.touch()
    _overwrite(staged, content)
    return staged


def _take_on_attributes(staged: Path, target: Path) -> bool:
    """Whether the staged file can take the target's place, which it cannot for hard links or another's file."""
    try:
        old, new = target.stat(), staged.stat()
    except FileNotFoundError:
        return True
    try:
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(staged, old.st_uid, old.st_gid)
        shutil.copystat(target, staged)
        os.utime(staged)
    except OSError:
        return False
    return old.st_nlink == 1


def _overwrite(file: Path, content: bytes) -> None:
    with file.open("r+b") as opened:
        opened.write(content)
        opened.truncate()
        os.fsync(opened.fileno())


def _restore(file: Path, content: bytes | None) -> None:
    with _naming(file.as_posix()):
        if content is None:
            file.unlink(missing_ok=True)
        else:
            _overwrite(file, content)


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(path, f"cannot be written: {error.strerror}") from error


def digest_of(content: bytes | memoryview) -> bytes:
    return hashlib.sha1(content, usedforsecurity=False).digest()
