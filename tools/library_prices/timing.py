"""Times the scenes in `java/` on LibGDX's desktop back end, under Xvfb and Mesa."""

import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, cast

import numpy as np

from energy_ls.core.energy import significant
from energy_ls.measure.calibration.jvm import COMPILERS, METERED_COMPILER, support_source
from energy_ls.measure.calibration.library.measurements import LIBRARY_FORMAT, Scene, Scenes
from energy_ls.measure.calibration.measurements import Measurements
from energy_ls.measure.calibration.observing import held_out_programs
from energy_ls.models.library_table import Part
from energy_ls.symbols.signatures import library_type
from tools.library_prices.names import qualified

_SOURCES = Path(__file__).parent / "java"
_FLAGS = (*COMPILERS[METERED_COMPILER], "-Xbatch", "-XX:+UseSerialGC", "-Xms512m", "-Xmx512m", "-Xmn8m")
_ENVIRONMENT = {"ALSOFT_DRIVERS": "null", "MESA_SHADER_CACHE_DISABLE": "true", "LIBGL_ALWAYS_SOFTWARE": "1"}
_ROUNDS = {"library": 20, "loads": 4, "uploads": 10}
_FORKS = 3
_HELD_OUT = "held-out"
_LIBRARY_JAR = re.compile(r"((?:gdx(?!-jnigen)|ashley|box2d)[\w-]*-[\d.]+)\.jar")
_SAMPLES = {".png": 60, ".jpg": 6, ".fnt": 8, ".ttf": 3, ".atlas": 10, ".json": 10, ".tmx": 10}
_SAMPLES |= dict.fromkeys((".ogg", ".mp3", ".wav"), 5)
_LARGEST_FILE = {".ogg": 60_000, ".mp3": 60_000}
_LARGEST_OTHER_FILE = 400_000
_ANSWERS = {"void": "", "int": "return 1;", "boolean": "return false;", "java.lang.String": 'return "";'}


class _Line(NamedTuple):
    part: str
    counts: str
    counted: Sequence[float]
    slices: Sequence[float]


def time_scenes(jars: Sequence[Path], games: Path, cases: Measurements) -> Scenes:
    """`games` is a folder of projects, whose files are loaded. `cases` has the times of the reference programs."""
    reference = {each.name: each.ns[METERED_COMPILER] for each in cases.programs}
    timed: list[tuple[bool, Scene]] = []
    speeds, deviations = [], []
    with tempfile.TemporaryDirectory(prefix="energy-ls-") as scratch:
        directory, class_path = Path(scratch), os.pathsep.join([".", *map(str, jars)])
        _compile(directory, class_path)
        (directory / "assets").write_text("\n".join(map(str, _sampled_assets(games))))
        for name, rounds in _ROUNDS.items():
            forks = [_run(directory, class_path, name, rounds, list(reference)) for _ in range(_FORKS)]
            ratios = [_ratios(each, reference) for each in forks]
            fork_speeds = [float(np.median(each)) for each in ratios]
            deviations += [ratio / speed for each, speed in zip(ratios, fork_speeds, strict=True) for ratio in each]
            timed += _scenes(forks, fork_speeds)
            speeds += [significant(each, 3) for each in fork_speeds]
    timing = f"Thread CPU time, the first decile of interleaved slices in {_FORKS} virtual machines"
    libraries = [found[1] for each in jars if (found := _LIBRARY_JAR.fullmatch(each.name))]
    low, high = (significant(each, 3) for each in np.quantile(deviations, (0.05, 0.95)))
    scenes, frames = ([each for is_held_out, each in timed if is_held_out == wanted] for wanted in (False, True))
    return Scenes(LIBRARY_FORMAT, libraries, timing, speeds, low, high, scenes, frames)


def _compile(directory: Path, class_path: str) -> None:
    sources = {each.name: each.read_bytes() for each in _SOURCES.iterdir()}
    sources |= {f"{name}.java": text for name, text in held_out_programs().items()}
    sources |= {"Case.java": support_source("Case.java"), "StubGl.java": _stub_source().encode()}
    for name, text in sources.items():
        (directory / name).write_bytes(text)
    command = ["javac", "--release", "8", "-proc:none", "-nowarn", "-cp", class_path, *sources]
    subprocess.run(command, cwd=directory, check=True)


def _stub_source() -> str:
    """A concrete class, since a proxy would cost more than the library that calls it."""
    declared = library_type("com.badlogic.gdx.graphics.GL20")
    assert declared
    lines, written = [], (_SOURCES / "CountingGl.java").read_text()
    for name, overloads in declared.methods.items():
        for method in overloads if f" {name}(" not in written else ():
            parameters = ", ".join(
                f"{each.name}{'[]' * each.dimensions} p{at}" for at, each in enumerate(method.parameters)
            )
            returns = method.returns.name
            lines.append(f"public {returns} {name}({parameters}) {{ calls++; {_ANSWERS[returns]} }}")
    return "\n".join(["final class StubGl extends CountingGl {", *lines, "}"])


def _sampled_assets(games: Path) -> Iterator[Path]:
    """Each kind of file is drawn evenly from the games, so that none with many files stands for all."""
    random = Random(1)
    projects = [sorted(each.rglob("*.*")) for each in sorted(games.absolute().iterdir())]
    for suffix, wanted in _SAMPLES.items():
        kinds = ([each for each in files if each.suffix == suffix and _is_usable(each)] for files in projects)
        shuffled = [random.sample(each, len(each)) for each in kinds]
        ranked = sorted((rank, random.random(), file) for files in shuffled for rank, file in enumerate(files))
        yield from (file for _, _, file in ranked[:wanted])


def _is_usable(file: Path) -> bool:
    is_skin_or_other = file.suffix != ".json" or file.with_suffix(".atlas").exists()
    largest = _LARGEST_FILE.get(file.suffix, _LARGEST_OTHER_FILE)
    return "assets" in file.parts and is_skin_or_other and 0 < file.stat().st_size <= largest


def _run(directory: Path, class_path: str, scenes: str, rounds: int, programs: Sequence[str]) -> list[_Line]:
    environment = {**os.environ, **_ENVIRONMENT, **({} if scenes == "uploads" else {"GALLIUM_NOOP": "1"})}
    command = ["xvfb-run", "-a", "java", *_FLAGS, "-cp", class_path, "Stopwatch", scenes, str(rounds), "times"]
    subprocess.run([*command, *programs], cwd=directory, env=environment, check=True)
    rows = (line.split("\t") for line in (directory / "times").read_text().splitlines())
    return [_Line(part, counts, [*map(float, rest[:4])], [*map(float, rest[4:])]) for part, counts, *rest in rows]


def _ratios(lines: Sequence[_Line], reference: Mapping[str, float]) -> list[float]:
    programs = (each for each in lines if each.part == "reference")
    return [reference[each.counts] / float(np.quantile(each.slices, 0.1)) for each in programs]


def _scenes(forks: Sequence[Sequence[_Line]], speeds: Sequence[float]) -> Iterator[tuple[bool, Scene]]:
    """Each with whether it is held out."""
    empty_ns = 0.0
    for lines in zip(*forks, strict=True):
        slices = [each * speed for line, speed in zip(lines, speeds, strict=True) for each in line.slices]
        ns, median_ns = (float(each) - empty_ns for each in np.quantile(slices, (0.1, 0.5)))
        part, written, (gl_calls, shaders, flushes, sprites), _ = lines[0]
        if part == "empty":
            empty_ns = ns
        elif part != "reference":
            counts = _counts(f"{written} SpriteBatch.flush*{flushes:.3g} SpriteBatch.flush.sprite*{sprites:.3g}")
            figures = (significant(max(each, 0), 4) for each in (ns, median_ns, gl_calls, shaders))
            yield part == _HELD_OUT, Scene("library" if part == _HELD_OUT else cast(Part, part), counts, *figures)


def _counts(written: str) -> dict[str, float]:
    terms = [term.partition("*") for term in written.split()]
    counts: dict[str, float] = defaultdict(float)
    for name, _, times in terms:
        counts[qualified(terms[0][0] + name if name.startswith(".") else name)] += float(times or 1)
    return {name: times for name, times in counts.items() if times}
