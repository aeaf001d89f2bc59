"""Runs player/Player.java on a copy of a game's files, and turns its log into the rows of a table."""

import hashlib
import math
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.frames.launcher import read_launchers
from benchmarks.running_game.harness import REPOSITORY, class_path, run_program

TIMED_OUT = 124
LONGEST_RUN_SECONDS = 1800
JVM_OPTIONS = (
    "-XX:TieredStopAtLevel=1",
    # By default a method that runs once a frame is interpreted until frame 256. With these it is compiled by frame 16,
    # and the game waits for the compiler, however busy the machine is.
    "-XX:CompileThresholdScaling=0.05",
    "-Xbatch",
    # A small young generation, touched beforehand, keeps page faults out of the frames that allocate.
    "-XX:+UseSerialGC",
    "-Xmn16m",
    "-XX:+AlwaysPreTouch",
    "-Xms64m",
    "-Xmx2g",
    "-XX:-CreateCoredumpOnCrash",
    "-Djava.awt.headless=true",
    "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
)

Row = dict[str, str]


class Options(NamedTuple):
    application: str | None = None
    """The simple name of the ApplicationListener. The launcher tells this and the size."""
    size: tuple[int, int] | None = None
    assets: Path | None = None
    frames: tuple[int, int] = 60, 240
    plays: int = 3
    paced: bool = False
    seconds: int = 30
    """The CPU time that one play of one screen may take."""
    undisturbed_ns: int | None = None
    """The yardstick's time on this machine when idle. By default, the fastest that the run sees."""


class UnplayableError(Exception):
    """No screen was reached."""


def play_game(game: Path, classes: Sequence[Path], options: Options) -> list[Row]:
    """A row for each screen. Of the class path `classes`, the folders hold the game and the jars its libraries."""
    sources = sorted(each for each in game.rglob("*.java") if each.is_file())
    launch = read_launchers(sources)
    width, height = options.size or launch.size
    properties = {
        "classes": os.pathsep.join(str(each.resolve()) for each in classes if each.is_dir()),
        "application": options.application or "",
        "launched": os.pathsep.join(launch.classes),
        "width": width,
        "height": height,
        "first": options.frames[0],
        "end": options.frames[1],
        "plays": options.plays,
        "paced": options.paced,
        "seconds": options.seconds,
    }
    screens: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        folder = _working_copy(game, options.assets or _assets_of(game), sources, Path(scratch, "game"))
        libraries = [each.resolve() for each in classes if not each.is_dir()]
        # A screen that hangs or crashes takes the JVM with it, and another plays the rest.
        while not screens or any("outcome" not in each for each in screens.values()):
            done = os.pathsep.join(name for name, each in screens.items() if "outcome" in each)
            log, failure = _run_player(folder, libraries, {**properties, "done": done})
            for name, *pairs in (line.split("\t") for line in log.splitlines()):
                for column, _, value in (pair.partition("=") for pair in pairs):
                    screens[name][column].append(value)
            broken = [each for each in screens.values() if "playing" in each and "outcome" not in each]
            if not broken and not any("\toutcome=" in line for line in log.splitlines()):
                raise UnplayableError(failure or "it has no concrete screen")
            for each in broken:
                each["outcome"].append(failure)
    undisturbed = min(
        (int(value) for each in screens.values() for value in each.get("undisturbed_ns", ())), default=None
    )
    return [
        _row(name, columns, options.undisturbed_ns or undisturbed, game, sources) for name, columns in screens.items()
    ]


def _row(name: str, columns: dict[str, list[str]], undisturbed: int | None, game: Path, sources: Sequence[Path]) -> Row:
    row = {column: values[-1] for column, values in columns.items()}
    row["screen"] = name.replace("$", "/").rpartition("/")[2]
    # Some games keep a file in another folder than its package's.
    named = [each for each in sources if each.name == Path(row["source"]).name]
    named.sort(key=lambda each: not each.as_posix().endswith("/" + row["source"]))
    row["path"] = named[0].relative_to(game).as_posix() if named else row["source"]
    if "cpu_ns" in columns:
        # Of the play that other work on the machine disturbed least, scaled to an undisturbed core.
        yardstick, nanos = min(zip(map(int, columns["yardstick_ns"]), map(int, columns["cpu_ns"]), strict=True))
        slowdown = yardstick / (undisturbed or yardstick)
        row["cpu_ns"] = str(math.ceil(nanos / slowdown))
        if undisturbed:
            row |= {"slowdown": f"{slowdown:.2f}", "undisturbed_ns": str(undisturbed)}
    return row


def _assets_of(game: Path) -> Path:
    """The fullest folder of those that LibGDX's project generators and Maven use."""
    folders = [
        folder
        for depth in ("", "*/", "*/*/", "*/*/*/")
        for name in ("assets", "src/main/resources")
        for folder in sorted(game.glob(depth + name))
        if folder.is_dir() and not {"build", "target", "war"} & set(folder.relative_to(game).parts)
    ]
    return max(folders, key=lambda folder: sum(1 for _ in folder.rglob("*")), default=game)


def _working_copy(game: Path, assets: Path, sources: Sequence[Path], folder: Path) -> Path:
    """Games write beside their assets. Some are started in the project's folder, and name them from there."""
    skipped = shutil.ignore_patterns(".git", "*.java", "*.class", "*.jar")
    from_project = f'"{os.path.relpath(assets, game)}/'.encode()
    for source in (game, assets) if any(from_project in each.read_bytes() for each in sources) else (assets,):
        shutil.copytree(source, folder, ignore=skipped, dirs_exist_ok=True, ignore_dangling_symlinks=True)
    return folder


def _run_player(folder: Path, libraries: Sequence[Path], properties: dict[str, object]) -> tuple[str, str]:
    """Its log, and why it ended early."""
    scratch, player = folder.parent, _player_jar()
    log, errors = scratch / "log", scratch / "errors"
    log.write_text("")
    bytecode_tools = [each for each in class_path().split(os.pathsep) if Path(each).name.startswith("asm-")]
    path = os.pathsep.join(map(str, (player, *bytecode_tools, *libraries, folder)))
    properties = {**properties, "log": log, "user.home": scratch, "java.io.tmpdir": scratch}
    flags = [f"-D{name}={value}" for name, value in properties.items()]
    command = ["java", *JVM_OPTIONS, f"-javaagent:{player}", *flags, "-cp", path, "player.Player"]
    with errors.open("wb") as stderr:
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": stderr}
        try:
            status = subprocess.run(command, cwd=folder, timeout=LONGEST_RUN_SECONDS, check=False, **quiet).returncode
        except subprocess.TimeoutExpired:
            status = TIMED_OUT
    messages = [line for line in errors.read_text(errors="replace").splitlines() if line and not line[0].isspace()]
    crash = f"ends the JVM with status {status}: {''.join(messages[-1:])}".rstrip(": ")
    return log.read_text(encoding="utf-8"), {0: "", TIMED_OUT: "times out"}.get(status, crash)


def _player_jar() -> Path:
    sources = sorted(Path(__file__).with_name("player").glob("*.java"))
    digest = hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()[:12]
    jar = REPOSITORY / "build" / f"frames-player-{digest}.jar"
    if not jar.exists():
        libraries = class_path()
        with tempfile.TemporaryDirectory(dir=jar.parent) as scratch:
            javac = ["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-encoding", "UTF-8"]
            run_program([*javac, "-cp", libraries, "-d", scratch, *sources])
            with zipfile.ZipFile(Path(scratch, jar.name), "w") as archive:
                archive.writestr("META-INF/MANIFEST.MF", "Premain-Class: player.Redirector\n")
                for each in Path(scratch).glob("player/*.class"):
                    archive.write(each, each.relative_to(scratch))
            Path(scratch, jar.name).replace(jar)
    return jar
