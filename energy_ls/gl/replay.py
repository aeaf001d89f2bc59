"""Builds the program that a trace was turned into, and runs it."""

import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from energy_ls.core.errors import EnergyLsError
from energy_ls.gl.calls import Warn

if TYPE_CHECKING:  # It imports numpy, which the other commands on traces do without.
    from energy_ls.measure.meters.rapl import RaplRecorder

SYNC_METHODS = ("fence", "finish", "read")
_AUTHOR = "energy-ls"
_SOFTWARE = re.compile(r"llvmpipe|softpipe|swrast|\bSWR\b|SwiftShader|lavapipe|Software|Basic Render", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Timing:
    """`metered_nj` is what `meter` counted from before the first frame until the last was finished."""

    renderer: str
    milliseconds: list[float]
    metered_nj: float | None = None
    meter: str = ""

    @property
    def is_software(self) -> bool:
        return _SOFTWARE.search(self.renderer) is not None


def build(project: Path) -> Path:
    """The path of the program."""
    cmake = shutil.which("cmake")
    if cmake is None:
        raise EnergyLsError("replaying needs CMake and a C compiler (on Debian: apt install cmake gcc make)")
    directory = project.absolute() / "build"
    for step in (["-S", str(project.absolute()), "-B", str(directory)], ["--build", str(directory)]):
        result = subprocess.run([cmake, *step], capture_output=True, text=True, errors="replace", check=False)
        if result.returncode:
            raise EnergyLsError(f"the replay could not be built: {' '.join(result.stderr.split())[:400]}")
    return directory / "replay"


def time_frames(program: Path, options: Sequence[str], warn: Warn, meter: "RaplRecorder | None" = None) -> Timing:
    renderer, times, pauses = "", [], []
    with meter or nullcontext(), _running([program, *options, "--pause"], warn) as (output, keyboard):
        for line in (each.decode(errors="replace").rstrip() for each in output):
            if line.startswith("# pause"):
                pauses.append(time.time())
                keyboard.write(b"\n")
                keyboard.flush()
            elif line.startswith("# renderer: "):
                renderer = line.removeprefix("# renderer: ")
            elif row := re.fullmatch(r"\d+\t([\d.]+)", line):
                times.append(float(row[1]))
    if meter:
        try:
            energy = meter.trace()
            return Timing(renderer, times, energy.nanojoules(*pauses), energy.label)
        except EnergyLsError as error:
            warn(str(error))
    return Timing(renderer, times)


def save_frames(program: Path, options: Sequence[str], directory: Path, warn: Warn) -> None:
    """This is a run of its own, because reading pixels back and compressing them would disturb the times."""
    from PIL import Image, PngImagePlugin

    mark = PngImagePlugin.PngInfo()
    mark.add_text("Software", _AUTHOR)
    earlier = earlier_frames(directory)
    directory.mkdir(parents=True, exist_ok=True)
    with _running([program, *options, "--pixels", "-"], warn) as (output, _):
        for number, (size, pixels) in enumerate(pictures(output)):
            path = directory / f"frame{number:05}.png"
            Image.frombytes("RGB", size, pixels).save(path, compress_level=1, pnginfo=mark)
            earlier.discard(path)
    for path in earlier:
        path.unlink()


def earlier_frames(directory: Path) -> set[Path]:
    """The frames that another replay left there. Raises if a file with such a name is somebody else's."""
    from PIL import Image

    if directory.exists() and not directory.is_dir():
        raise EnergyLsError(f"{directory}: not a directory")
    found = {each for each in directory.glob("frame*.png") if re.fullmatch(r"frame\d{5,}", each.stem)}
    for path in sorted(found):
        with suppress(OSError), Image.open(path) as image:
            if image.info.get("Software") == _AUTHOR:
                continue
        raise EnergyLsError(f"{directory}: has a {path.name} that energy-ls did not write; choose another --frames")
    return found


def pictures(stream: IO[bytes]) -> Iterator[tuple[tuple[int, int], bytes]]:
    """The size and the RGB bytes of each image in a stream of PPM images."""
    while stream.readline():
        header = stream.readline()
        while header.startswith(b"#"):
            header = stream.readline()
        width, height = map(int, header.split())
        stream.readline()
        pixels = stream.read(3 * width * height)
        if len(pixels) == 3 * width * height:
            yield (width, height), pixels


@contextmanager
def _running(command: Sequence[str | Path], warn: Warn) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    with tempfile.TemporaryFile() as complaints:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=complaints) as process:
            assert process.stdin
            assert process.stdout
            try:
                yield process.stdout, process.stdin
                process.wait()
            finally:
                process.kill()
        complaints.seek(0)
        lines = complaints.read().decode(errors="replace").splitlines()
    said = [line.removeprefix("replay: ") for line in lines if line.startswith("replay: ")]
    if process.returncode == 2 and said:
        raise EnergyLsError(f"the replay failed: {said[-1]}")
    if process.returncode:
        how = f"signal {-process.returncode}" if process.returncode < 0 else f"exit status {process.returncode}"
        raise EnergyLsError(f"the replay ended with {how}" + (f": {lines[-1]}" if lines else ""))
    for message in said:
        warn(message)
