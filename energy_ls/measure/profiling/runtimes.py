"""Where the runtime goes in an instrumented copy, so that every module of the build can see it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from energy_ls.languages.jvm_modules import module_declaration
from energy_ls.measure.profiling.plan import TIMINGS_PER_WINDOW, Plan

PACKAGE = "energyls"
MODULE_FILE = "module-info.java"

_LAUNCHERS = frozenset({"android", "desktop", "headless", "html", "ios", "ios-moe", "lwjgl2", "lwjgl3", "teavm"})
"""The modules of a LibGDX project that depend on its `core`."""


class Runtime(NamedTuple):
    """A package in a source root. One that is not the copy's only runtime is reached through its `Relay`."""

    root: str
    package: str = PACKAGE

    @property
    def classes(self) -> tuple[str, ...]:
        """The instrumented code calls the last."""
        return ("Probe",) if self.package == PACKAGE else ("Probe", "Relay")

    def file_of(self, name: str) -> str:
        return PurePosixPath(self.root, *self.package.split("."), f"{name}.java").as_posix()


def place_runtimes(roots: Counter[str], shared: str | None, *, is_one_build: bool) -> dict[str, Runtime]:
    """The runtime of each module. `shared` is a source root that all are said to see."""
    modules = defaultdict(list)
    for root in sorted(roots, key=lambda each: (is_test_code(each), "/main/" not in each, -roots[each], each)):
        modules[module_of(root)].append(root)
    homes = {module: found[0] for module, found in modules.items()}
    beside_launchers = [root for root in homes.values() if root.partition("/")[0] not in _LAUNCHERS]
    if shared is None and [each.partition("/")[0] for each in beside_launchers] == ["core"]:
        shared = beside_launchers[0]
    if shared is None and (is_one_build or len(homes) == 1):
        shared = next(iter(homes.values()), "")
    if shared is not None:
        return dict.fromkeys(homes, Runtime(PurePosixPath(shared).as_posix()))
    return {module: Runtime(root, f"{PACKAGE}.part{at}") for at, (module, root) in enumerate(homes.items(), 1)}


def module_of(root: str) -> str:
    """Source sets, such as `src/main/java` and `src/test/java`, make one module. Any other root is its own."""
    parts = PurePosixPath(root).parts
    return "/".join(parts[:-3] if parts[-3:-2] == ("src",) else parts)


def is_test_code(path: str) -> bool:
    return bool(re.search(r"(^|/)src/(test|androidTest)(/|$)", path))


def module_insertions(
    declarations: Mapping[str, bytes], runtimes: Mapping[str, Runtime]
) -> Iterator[tuple[str, tuple[int, str]]]:
    """For each `module-info.java`, by its path: a module exports the runtime that it holds, or requires its holder."""
    declared = {name: found for name, source in declarations.items() if (found := module_declaration(source))}
    modules = {name: module_of(PurePosixPath(name).parent.as_posix()) for name in declared}
    for name, declaration in declared.items():
        if (runtime := runtimes.get(modules[name])) is None:
            continue
        holders = [
            declared[each].name
            for each in declared
            if modules[each] == module_of(runtime.root) and is_test_code(each) == is_test_code(runtime.root)
        ]
        yield name, declaration.insertion([runtime.package] * (declaration.name in holders), holders[:1])


def runtime_sources(runtimes: Mapping[str, Runtime], plan: Plan, copy: Path, window_ms: int) -> dict[str, bytes]:
    """By path within the copy."""
    packages = " ".join(each.package for each in runtimes.values())
    values = {"PLAN": plan.id, "DIRECTORY": copy, "ROUTINES": len(plan.routines), "PACKAGES": packages}
    values |= {"WINDOW": window_ms, "TIMINGS": TIMINGS_PER_WINDOW}

    def source(name: str, package: str) -> bytes:
        template = (files(__package__) / f"{name}.java").read_text(encoding="ascii").replace(PACKAGE, package, 1)
        return re.sub(r"@([A-Z]+)@", lambda match: _java_text(str(values[match[1]])), template).encode("ascii")

    return {each.file_of(name): source(name, each.package) for each in runtimes.values() for name in each.classes}


def _java_text(text: str) -> str:
    """Unicode escapes are undone before a literal is read, so quotes and line ends need octal ones."""
    units = memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]
    escaped = "".join(f"\\u{each:04x}" if each > 0xFF else f"\\{each:03o}" for each in units)
    return text if re.fullmatch(r"[\w /.:+-]*", text, re.ASCII) else escaped
