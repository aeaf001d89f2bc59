"""Writes the instrumented copy of a source tree."""

import hashlib
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from energy_ls.core.edits import with_insertions
from energy_ls.core.errors import EnergyLsError
from energy_ls.core.findings import Problem
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Lambda
from energy_ls.ir.outline import FileOutline
from energy_ls.ir.statements import Block, Body, Statement
from energy_ls.ir.traversal import find_all
from energy_ls.measure.profiling.plan import PLAN_FILE, TIMINGS_PER_WINDOW, Plan, PlannedMethod, plan_file
from energy_ls.measure.profiling.routines import instrument_routine
from energy_ls.models.profile import PROFILE_DIRECTORY
from energy_ls.program.profiles import identity_of
from energy_ls.program.program import Program

DEFAULT_WINDOW_MS = 20
RUNTIME_FILE = "energyls/Probe.java"

_MOST_STATEMENTS = 1500
"""Probes could take a larger method past the 64 KiB that a class file allows."""
_NOT_COPIED = frozenset({".git", ".hg", ".svn", ".gradle", ".idea", PROFILE_DIRECTORY})
_BUILD_OUTPUT = frozenset({"build", "target", "out", "bin"})
_BESIDE_BUILD_OUTPUT = frozenset({"src", "pom.xml", "build.gradle", "build.gradle.kts"})


class Instrumented(NamedTuple):
    """`sources` are by path within the tree; `source_roots` counts the files under each root of packages."""

    plan: Plan
    sources: Mapping[str, bytes]
    source_roots: Counter[str]
    left_out: Sequence[Problem]


def instrument(program: Program, tree: str, paths: Sequence[str]) -> Instrumented:
    """Instrument the Java files `paths`, which are under `tree`. No line is added or removed."""
    plan, sources, roots, left_out = Plan(), {}, Counter[str](), list[Problem]()
    for path in paths:
        outline = program.outline(path)
        if outline is None or outline.language != "java":
            continue
        name = Path(path).relative_to(tree).as_posix()
        if name.endswith(RUNTIME_FILE):
            raise EnergyLsError(f"{tree} holds an instrumented copy ({name}); name the original sources")
        insertions = []
        for method_id in sorted(outline.places, key=lambda each: outline.places[each].start):
            body = program.body(method_id)
            if body and (reason := _reason_to_leave(body)):
                left_out.append(Problem(path, f"{program.name_of(method_id)} is not profiled: {reason}"))
            elif body and not body.method.is_implicit:
                insertions += _instrument_method(program, outline, method_id, body, name, plan)
        sources[name] = with_insertions(outline.source, insertions)
        if outline.types:
            package = next(iter(outline.types.values())).imports.package.replace(".", "/")
            roots[os.path.dirname(name).removesuffix(package).rstrip("/")] += 1
    if not plan.routines:
        raise EnergyLsError(f"{tree} has no Java method to profile")
    plan.id = hashlib.sha256(plan_file(plan).encode()).hexdigest()[:16]
    return Instrumented(plan, sources, roots, left_out)


def write_copy(
    instrumented: Instrumented,
    tree: Path,
    copy: Path,
    window_ms: int = DEFAULT_WINDOW_MS,
    runtime_in: str | None = None,
) -> Path:
    """Everything that a build needs is copied, and an earlier copy is replaced. Returns the runtime's file."""
    tree, copy = Path(os.path.realpath(tree)), Path(os.path.realpath(copy))
    if tree.is_relative_to(copy):
        raise EnergyLsError(f"{copy} holds the original sources, which are never written to")
    if copy.exists() and any(copy.iterdir()) and not (copy / PLAN_FILE).is_file():
        raise EnergyLsError(f"{copy} is not empty, and is not an earlier copy")
    copy.mkdir(parents=True, exist_ok=True)
    with _emptied(copy):
        return _fill(instrumented, tree, copy, window_ms, runtime_in)


@contextmanager
def _emptied(copy: Path) -> Iterator[None]:
    """The earlier copy, with its recordings, comes back if the new one cannot be written."""

    def move(source: Path, target: Path) -> None:
        for each in set(source.iterdir()) - {earlier, failed}:
            each.rename(target / each.name)

    with ExitStack() as aside:
        earlier, failed = (Path(aside.enter_context(TemporaryDirectory(dir=copy))) for _ in range(2))
        move(copy, earlier)
        try:
            yield
        except BaseException:
            move(copy, failed)
            move(earlier, copy)
            raise


def _fill(instrumented: Instrumented, tree: Path, copy: Path, window_ms: int, runtime_in: str | None) -> Path:
    (copy / PLAN_FILE).write_text(plan_file(instrumented.plan), encoding="utf-8")
    _copy_directory(tree, tree, copy)
    root = Path(runtime_in if runtime_in is not None else _shared_root(instrumented.source_roots))
    written = {**instrumented.sources, str(root / RUNTIME_FILE): _runtime(instrumented.plan, copy, window_ms)}
    for name, content in written.items():
        if not (copy / name).parent.resolve().is_relative_to(copy):
            raise EnergyLsError(f"{name} would be written outside the copy")
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        # Writing through a link would reach the original.
        (copy / name).unlink(missing_ok=True)
        (copy / name).write_bytes(content)
    return copy / root / RUNTIME_FILE


def _reason_to_leave(body: Body) -> str | None:
    if body.broken:
        return "it has a syntax error"
    is_long = len(find_all(body.root, Statement)) > _MOST_STATEMENTS
    return f"it has more than {_MOST_STATEMENTS:,} statements" if is_long else None


def _instrument_method(
    program: Program, outline: FileOutline, method_id: MethodId, body: Body, name: str, plan: Plan
) -> list[tuple[int, str]]:
    place = outline.places[method_id]
    origin = outline.places[place.unit].start
    # A field's initialiser has no braces to put a probe in, but its lambdas may.
    roots = [body.root] if outline.source.startswith(b"{", origin + body.root.start) else []
    roots += [each.body for each in find_all(body.root, Lambda, into_lambdas=True) if isinstance(each.body, Block)]
    if not roots:
        return []
    identity = identity_of(program, method_id)
    text = outline.source[program.lines(outline.path).line_start(identity.line - 1) : place.end]
    plan.methods.append(PlannedMethod(name, *identity, text.decode(errors="replace")))
    return [(origin + at, text) for root in roots for at, text in instrument_routine(program, body, root, plan)]


def _copy_directory(source: Path, tree: Path, copy: Path) -> None:
    """A link within the tree leads into the copy, and any other to where it led. Files become writable."""
    names, target = set(os.listdir(source)), copy / source.relative_to(tree)
    skipped = _NOT_COPIED | (_BUILD_OUTPUT if names & _BESIDE_BUILD_OUTPUT else set())
    for name in names - {PLAN_FILE}:
        entry = source / name
        if name in skipped and entry.is_dir():
            continue
        if entry.is_symlink():
            pointed = Path(os.path.realpath(entry))
            (target / name).symlink_to(copy / pointed.relative_to(tree) if pointed.is_relative_to(tree) else pointed)
        elif entry.is_file():
            shutil.copyfile(entry, target / name)
            (target / name).chmod(entry.stat().st_mode | 0o200)
        elif entry.is_dir() and entry != copy:
            (target / name).mkdir()
            _copy_directory(entry, tree, copy)


def _shared_root(roots: Counter[str]) -> str:
    """Every module must see the runtime. In a LibGDX project all depend on `core`; elsewhere the largest is a guess."""
    return max(roots, key=lambda root: (not is_test_code(root), "core" in root.split("/"), roots[root]), default="")


def is_test_code(path: str) -> bool:
    return bool(re.search(r"(^|/)src/(test|androidTest)(/|$)", path))


def _runtime(plan: Plan, copy: Path, window_ms: int) -> bytes:
    values = {"PLAN": plan.id, "DIRECTORY": copy, "ROUTINES": len(plan.routines)}
    values |= {"WINDOW": window_ms, "TIMINGS": TIMINGS_PER_WINDOW}
    template = (files(__package__) / "Probe.java").read_text(encoding="ascii")
    return re.sub(r"@([A-Z]+)@", lambda match: _java_text(str(values[match[1]])), template).encode("ascii")


def _java_text(text: str) -> str:
    """Unicode escapes are undone before a literal is read, so quotes and line ends need octal ones."""
    units = memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]
    escaped = "".join(f"\\u{each:04x}" if each > 0xFF else f"\\{each:03o}" for each in units)
    return text if re.fullmatch(r"[\w /.:+-]*", text, re.ASCII) else escaped
