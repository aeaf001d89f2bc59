"""A trace file, read as a stream of calls."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from energy_ls.core.errors import EnergyLsError
from energy_ls.gl.calls import Call

_GZIP = b"\x1f\x8b"
_NEWEST_APITRACE_FORMAT = 6


class Trace:
    """Each iteration reads the file again. `warnings` is complete when one has ended."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.warnings: list[str] = []
        if not Path(path).is_file():
            raise EnergyLsError(f"{path}: {'not a file' if Path(path).exists() else 'no such file'}")
        with open(path, "rb") as file:
            start = file.read(8)
        self._zipped = start.startswith(_GZIP)
        if self._zipped:
            start = self._unzipped_start()
        if start.startswith(b"at") and not self._zipped:
            self.kind = "apitrace"
        elif start[4:5] == b"\x08" and start[6:7] == b"\x10":  # The tags of the context and the start time.
            self.kind = "gltrace"
        elif self._zipped and start and 0 < start[0] <= _NEWEST_APITRACE_FORMAT:
            self.kind = "apitrace"
        elif not start:
            raise EnergyLsError(f"{path}: the file is empty")
        else:
            hint = " (`apitrace repack` turns a Brotli or Zstandard one into that)" if path.endswith(".trace") else ""
            raise EnergyLsError(f"{path}: not a GL trace: expected an Android .gltrace or an apitrace file{hint}")

    def __iter__(self) -> Iterator[Call]:
        if self.kind == "apitrace":
            from energy_ls.gl.readers.apitrace import read_calls
        else:
            from energy_ls.gl.readers.gltrace import read_calls
        calls = read_calls(self.path, self._zipped, self.warn)
        first = next(calls, None)
        if first is None:
            raise EnergyLsError(f"{self.path}: not a GL trace, or cut off before its first call")
        yield first
        yield from calls

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def _unzipped_start(self) -> bytes:
        try:
            with gzip.open(self.path) as file:
                return file.read(8)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise EnergyLsError(f"{self.path}: not a GL trace: {error}") from error
