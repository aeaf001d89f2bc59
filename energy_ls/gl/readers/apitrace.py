"""Reads apitrace files through `apitrace pickle`, which gives exact values where `apitrace dump` rounds."""

import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from energy_ls.core.errors import EnergyLsError
from energy_ls.gl.calls import MAX_RECORD_BYTES, Address, Call, Warn, is_window_system
from energy_ls.gl.contexts import SWITCHES, switch_succeeded
from energy_ls.gl.readers.apitrace_container import LAST_CALL, copy_with_last_call, survey

_FAKE, _INCOMPLETE = 1, 64
_CALL_AND_THREAD = re.compile(rb"(\d+) @(\w+) ")
_CALLS_BEFORE_GIVING_UP = 10_000
_OWN_MEMORY = 64 * 1024 * 1024
_MOST_MEMORY_FOR_A_BYTE = 32  # In an array, each small number is an object.


def read_calls(path: str, zipped: bool, warn: Warn) -> Iterator[Call]:
    unpacked_bytes, cut_off = survey(path, zipped)
    # A whole file has no record that is longer than itself.
    room = MAX_RECORD_BYTES if cut_off else min(MAX_RECORD_BYTES, unpacked_bytes * _MOST_MEMORY_FOR_A_BYTE)
    count, is_gl = 0, False
    with tempfile.TemporaryFile() as complaints, ExitStack() as running:
        copy = os.path.join(running.enter_context(tempfile.TemporaryDirectory()), "marked.trace")
        lacks_last_call = not cut_off and copy_with_last_call(path, zipped, copy)
        process = running.enter_context(_apitrace(["pickle"], copy if lacks_last_call else path, complaints, room))
        contexts = _CurrentContexts(path, running)
        for record in _records(process):
            # Newer versions put the thread second.
            number, *_, name, arguments, result, flags = record
            if name == LAST_CALL:
                lacks_last_call = False
                continue
            if flags & _INCOMPLETE and not is_window_system(name):
                warn(f"the app never returned from {name}, so what it gave back is unknown")
            values = tuple([value for _, value in arguments])
            call = Call(number, name, values, result, contexts.of(number), bool(flags & _FAKE))
            if name in SWITCHES and values and switch_succeeded(call):
                call = call._replace(context=contexts.switch(number, int(values[-1] or 0)))
            is_gl = is_gl or name.startswith("gl") or is_window_system(name)
            count += 1
            if not is_gl and count == _CALLS_BEFORE_GIVING_UP:
                break
            yield call
        if count and not is_gl:
            raise EnergyLsError(f"{path}: an apitrace file, but not of OpenGL")
        status = process.wait()
        complaints.seek(0)
        said = complaints.read(4096).decode(errors="replace").strip()
    if "bad_alloc" in said or "length_error" in said or "bad_array_new_length" in said:
        raise EnergyLsError(f"{path}: the record after {count:,} calls claims an absurd length; the file is damaged")
    if cut_off or "unexpected end of file" in said:
        warn(f"the trace is truncated; these are its first {count:,} calls")
    elif lacks_last_call and not (status and _fails(path, room)):
        warn(f"the trace ends inside a record, so it is truncated or damaged; these are its first {count:,} calls")
    elif status:
        cause = said.splitlines()[-1] if said else f"exit status {status}"
        raise EnergyLsError(f"{path}: damaged after {count:,} calls, or not a GL trace (apitrace: {cause})")


def _fails(path: str, room: int) -> bool:
    """Whether apitrace objects to the file itself, and not just to the call that was added to a broken last record."""
    with _apitrace(["pickle", "--calls=*/1000000000"], path, subprocess.DEVNULL, room) as process:
        process.communicate()
        return bool(process.returncode)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("unpickle", "Pointer"):
            return Address
        raise EnergyLsError(f"apitrace gave a value of the unknown kind {module}.{name}")


def _records(process: "subprocess.Popen[bytes]") -> Iterator[Any]:
    assert process.stdout
    load = _Unpickler(process.stdout).load
    try:
        while True:
            yield load()
    except (EOFError, pickle.UnpicklingError):
        process.stdout.close()  # Whether the output ended early shows in the exit status.


class _CurrentContexts:
    """Each thread has its own current context, but the pickles of apitrace 11 name no threads.

    Until a second context is used it does not matter. From then on a dump, read in step, supplies them.
    """

    def __init__(self, path: str, running: ExitStack) -> None:
        self._path, self._running = path, running
        self._first = 0
        self._by_thread: dict[bytes, int] = {}
        self._dump: IO[bytes] | None = None
        self._thread = b""

    def of(self, number: int) -> int:
        if self._dump is None:
            return self._first
        for line in self._dump:
            if (match := _CALL_AND_THREAD.match(line)) and int(match[1]) == number:
                self._thread = match[2]
                break
        return self._by_thread.get(self._thread, self._first)

    def switch(self, number: int, context: int) -> int:
        if self._dump is None:
            self._first = self._first or context
            if context in (0, self._first):
                return context
            options = ["dump", "--thread-ids", "--verbose", "--multiline=no", "--arg-names=no", "--color=never"]
            self._dump = self._running.enter_context(_apitrace(options, self._path, subprocess.DEVNULL)).stdout
            self.of(number)
        self._by_thread[self._thread] = context
        return context


@contextmanager
def _apitrace(
    options: list[str], path: str, complaints: IO[bytes] | int, room: int = MAX_RECORD_BYTES
) -> Iterator["subprocess.Popen[bytes]"]:
    program = shutil.which("apitrace")
    if program is None:
        raise EnergyLsError(f"{path}: reading it needs the `apitrace` program (on Debian: apt install apitrace)")
    command = [program, *options, str(Path(path).absolute())]
    limit = partial(_limit_memory, _OWN_MEMORY + room) if sys.platform == "linux" else None
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=complaints, preexec_fn=limit) as process:
        try:
            yield process
        finally:
            process.kill()


def _limit_memory(wanted: int) -> None:
    """apitrace allocates whatever length a record claims, so under this limit an absurd one fails at once."""
    import resource

    _, hard = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (wanted if hard < 0 else min(wanted, hard), hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
